"""Word vectors learned from the city's own posts."""

import numpy as np
import pandas as pd
from gensim.models import Word2Vec

from mixfunc_assets.errors import NoResultError
from mixfunc_assets.settings.model import Verbs


def embed(tokens: pd.Series, settings: Verbs, seed: int) -> pd.DataFrame:
    """A row per word that is frequent enough. `tokens` holds a post each, in a random order."""
    posts = [post.split() for post in tokens]
    words = np.cumsum([len(post) for post in posts])
    epochs = settings.epochs
    if settings.max_words and len(posts):
        posts = posts[: max(int(np.searchsorted(words, settings.max_words, "right")), 1)]
        epochs = int(np.clip(settings.max_words // words[-1], 1, epochs))
    model = Word2Vec(
        vector_size=settings.dimensions,
        sg=settings.skip_gram,
        min_count=settings.min_count,
        seed=seed,
        workers=1,
    )
    model.build_vocab(posts)
    if not len(model.wv):
        raise NoResultError(f"No word occurs {settings.min_count} times in the posts.")
    model.train(posts, total_examples=len(posts), epochs=epochs)
    return pd.DataFrame(model.wv.vectors, pd.Index(model.wv.index_to_key, name="word"))
