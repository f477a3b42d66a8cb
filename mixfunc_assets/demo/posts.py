"""Synthetic posts about what people do in each function. The phrases are model-written."""

import numpy as np
import pandas as pd

from mixfunc_assets.demo.plan import FUNCTIONS, Plan, choose

_DOINGS = {
    "residential": "sleeping late,napping on the couch,resting at home,relaxing in pajamas,"
    "snoring under a blanket,waking up slowly,dozing in bed,dreaming and yawning",
    "commercial": "working overtime,meeting a client,negotiating a contract,typing a report,"
    "emailing my boss,drafting slides at the office,hiring a colleague,managing a deadline",
    "recreational": "dancing to the band,singing karaoke,drinking cocktails,partying at the club,"
    "cheering at a concert,celebrating at the bar,clapping for the comedy,toasting with beer",
    "transport": "boarding the train,commuting by subway,riding the bus,transferring at the "
    "station,"
    "departing from the terminal,queueing on the platform,driving a taxi,hauling luggage",
    "outdoor": "jogging by the pond,running on the trail,cycling through the park,hiking uphill,"
    "stretching on the grass,swimming laps,rowing and sweating,walking under the trees",
}
_WHEN = "today,tonight,this morning,again,finally,all day,once more,right now,as usual,for hours"
_WITH = (
    "alone,with friends,with my sister,with Sam,with Ada,with the twins,with Noor,with an old pal"
)
_MOOD = "great,tired,happy,lovely,strange,cold,sunny,rainy,quiet,loud,perfect,slow,busy,windy,warm"
_SMALL_TALK = "reading the news,eating a snack,buying a gift,thinking of you,feeling fine,no words"
_SMALL_TALK_SHARE = 0.25


def draw_posts(plan: Plan, month: str, count: int, rng: np.random.Generator) -> pd.DataFrame:
    def pick(phrases: str) -> np.ndarray:
        return rng.choice(phrases.split(","), count)

    zone = rng.choice(len(plan.shares), count, p=plan.chattiness / plan.chattiness.sum())
    function = choose(plan.shares[zone], rng)
    doing = np.choose(function, [pick(_DOINGS[name]) for name in FUNCTIONS])
    doing = np.where(rng.random(count) < _SMALL_TALK_SHARE, pick(_SMALL_TALK), doing)
    parts = np.stack([doing, pick(_WHEN), pick(_WITH), pick(_MOOD), pick(_MOOD)], axis=1)
    texts = [" ".join(row) for row in rng.permuted(parts, axis=1)]

    seconds = rng.integers(0, pd.Period(month).days_in_month * 86400, count)
    lon, lat = plan.scatter(zone, rng)
    times = pd.Timestamp(month) + pd.to_timedelta(seconds, "s")
    return pd.DataFrame({"time": times, "lon": lon, "lat": lat, "text": texts})
