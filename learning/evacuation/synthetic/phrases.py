"""Synthetic posts, from a small grammar. Many speak of evacuating without saying what their author did."""

import re
from random import Random

# A topic's or a slot's alternatives, between bars.
_GRAMMAR = {
    "daily": "{food} for {meal}, no regrets|could really use some {food} right now|{show} is {verdict} tonight|"
    "the {ride} is late again|who else is watching {show}|{mood} and it's not even the weekend|"
    "{kin} just called about {chore}|still putting off {chore}|can't sleep, so {pastime} it is|"
    "that game was {verdict}|happy birthday to {kin}!|new shoes, same {mood} me|left my keys on the {ride}|"
    "heading to {kin}'s for {meal}|staying in tonight with {food}|finally home|packing for the weekend|"
    "{pastime} with {kin}|my inbox is flooded|this haircut is a disaster|meetings all day, {mood}|"
    "best {food} in town, honestly|leaving early today|why is the {ride} always so full|{verdict} day so far",
    "check_in": "I'm at {venue}|just checked in at {venue}|{food} at {venue}|back at {venue} with {kin}",
    "before": "they say {storm} will be {verdict}|no {supply} left at the store|stocked up on {supply} and {food}|"
    "should we evacuate or not? {mood}|evacuation ordered for the whole shore|{kin} wants us to leave, we'll see|"
    "the {ride} stops running tonight because of {storm}|{kin} is evacuating, be safe|{storm} is all hype|"
    "if you are told to leave, please leave|no school tomorrow thanks to {storm}|{kin} refuses to evacuate|"
    "shelters are open, call {phone} for a ride|everyone on my block is packing the car",
    "during": "the wind is {verdict}|pictures of {storm} look {verdict}|thinking of everyone by the water|"
    "half the city has no power|{kin} stayed behind and isn't answering|they are evacuating the hospital|"
    "a tree came down on {street}|{street} is under water|stay safe everybody|{storm} has me {mood}|"
    "anyone heard from {street}? call {phone}|lights keep flickering|so bored, {pastime} again",
    "after": "the line for gas is {verdict}|still no {ride}|volunteers needed on {street}, bring {supply}|"
    "so much damage from {storm}|{kin} lost everything|donate {supply} if you can, call {phone}|"
    "day whatever of {storm}, {mood}|charging my phone at {venue}|{kin} is staying with us until the power is back",
    "leaving": "we're evacuating to {refuge}|car is packed, off to {refuge}|had to leave the house, {mood}|"
    "police knocked, so we are getting out|taking {pet} and going to {refuge}|not risking it, {refuge} here we come|"
    "locked up and left. hope it's all there when we get back|on the road inland with {kin}",
    "away": "safe at {refuge}|evacuated and {mood}|sleeping on the floor at {refuge}|I miss my own bed|"
    "no idea if our place is still standing|{pet} hates it at {refuge}|glad we left when we did|"
    "they won't let us go home yet|another night at {refuge}, {pastime}|living out of one bag",
    "staying": "we're not evacuating|riding it out at home with {food}|not leaving {pet}, so here we stay|"
    "water is coming up our street|just lost power here, {pastime} by candlelight|our windows are rattling|"
    "should have left when they told us|hunkered down with {kin}|the whole building is shaking, {mood}|"
    "we stayed last time and we're staying now|our basement is filling up|moved everything upstairs, staying put",
    "neighbour": "waiting it out next door|the neighbours have a generator so we're over there|"
    "{storm} party down the block with {food}|went across the street, they're on a higher floor",
    "trip": "greetings from the conference|vacation day, {food} by the pool|hotel breakfast is {verdict}|"
    "flight home cancelled because of {storm}|picked a good week to be out of town|safe at {refuge}|"
    "watching {storm} from far away, {mood}|I miss my own bed",
    "food": "pizza|noodles|tacos|coffee|dumplings|a bagel|ice cream|curry|wine|pancakes|soup|fried chicken",
    "meal": "breakfast|lunch|dinner|brunch",
    "show": "the finale|the debate|that cooking show|the match|this old movie|the news",
    "verdict": "unreal|awful|so good|wild|a joke|scary|not that bad|something else",
    "ride": "bus|train|ferry|subway",
    "mood": "tired|nervous|so over it|grateful|hungry|stressed|calm|annoyed",
    "kin": "my sister|my brother|mom|dad|my cousin|grandma|my roommate|an old friend|my aunt",
    "chore": "the laundry|the rent|my essay|the dentist|the dishes",
    "pastime": "cards|reading|board games|knitting|old cartoons|a crossword",
    "venue": "the diner|the gym|the corner bar|the library|the mall|the coffee place|the station",
    "storm": "the storm|this hurricane|#storm|this thing|#hurricane|the weather",
    "supply": "batteries|water|candles|bread|blankets|flashlights",
    "street": "the boardwalk|the avenue|the main road|the marina|the underpass",
    "refuge": "{kin}'s|{kin}'s place|a motel|the shelter|a hotel|a friend's upstate|the high school",
    "pet": "the dog|the cat|the kids",
    "opening": "ugh|ok so|well|wow|honestly|update:|lol",
    "ending": "lol|smh|!!|...|🙏|😩|#fb|haha|for real",
}
_CHOICES = {name: alternatives.split("|") for name, alternatives in _GRAMMAR.items()}
_CHOICES["phone"] = [f"212-555-01{number:02}" for number in range(100)]  # The range that is kept for fiction.
_SLOT = re.compile(r"\{(\w+)\}")


def write(topic: str, rng: Random) -> str:
    words = [_expand(topic, rng)]
    if rng.random() < 0.2:
        words.insert(0, _expand("opening", rng))
    if rng.random() < 0.15:
        words.insert(0, f"@synthetic_{rng.randrange(1000):05}")
    if rng.random() < 0.25:
        words.append(_expand("ending", rng))
    text = " ".join(words)
    if rng.random() < 0.15:
        slip = rng.randrange(len(text))
        text = text[:slip] + text[slip + text[slip].isalpha() :]
    return text[0].upper() + text[1:] if rng.random() < 0.5 else text


def _expand(name: str, rng: Random) -> str:
    return _SLOT.sub(lambda slot: _expand(slot[1], rng), rng.choice(_CHOICES[name]))
