// django-leaflet loads Leaflet as a classic script.
import * as Leaflet from "leaflet";

declare global {
  const L: typeof Leaflet;
}
