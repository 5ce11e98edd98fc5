"""What label-studio-sdk and Label Studio itself call, at the addresses and in the shapes that they expect."""
