"""What prose says of random quantities and minimisers, and what a review makes of it."""
# ruff: noqa: E501

import pytest

SGD = r"Let $g_t$ be an unbiased estimator of $\nabla f(x_t)$, and $x_{t+1} = x_t - \eta g_t$. So "
STEP = r"\[ \mathbb{E}_t\|x_{t+1} - y\|^2 = \|x_t - y\|^2 - %s \langle \nabla f(x_t), x_t - y \rangle + \eta^2 \mathbb{E}_t\|g_t\|^2 \]"
PRODUCT = r" So \[ \mathbb{E}[X Y] + 1 = \mathbb{E}[X] \mathbb{E}[Y] + 1 \]"
MEAN = r" So \[ \mathrm{Var}(\frac{1}{n} \sum_{i=1}^n X_i) = \frac{1}{n^2} \sum_{i=1}^n \mathrm{Var}(X_i) = \frac{\sigma^2}{n} \]"
GRADIENT = r" So \[ \|\nabla f(x)\| \le L \|x - x^*\| \]"


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        (r"Let $X$ and $Y$ be independent." + PRODUCT, "proved"),
        (r"Take $X$ independent of $Y$." + PRODUCT, "proved"),
        (r"Let $X$ and $Y$ be uncorrelated." + PRODUCT, "proved"),
        (r"Let $X$ and $Y$ be conditionally independent." + PRODUCT, "conditional"),
        (r"Given $Z$, $X$ and $Y$ are independent." + PRODUCT, "conditional"),
        (r"$X$ and $Y$ are not independent." + PRODUCT, "conditional"),
        (r"Let $X_1, \dots, X_n$ be i.i.d. with mean $\mu$ and variance $\sigma^2$." + MEAN, "proved proved"),
        (r"Let $X_i \overset{iid}{\sim} N(0, \sigma^2)$." + MEAN, "proved proved"),
        (SGD + STEP % r"2 \eta", "proved"),
        (SGD + STEP % r"\eta", "suspect"),
        (
            r"So \[ \mathbb{E}[Y Z] = \mathbb{E}[\mathbb{E}[Y Z \mid Z]] = \mathbb{E}[Z \mathbb{E}[Y \mid Z]] \]",
            "proved proved",
        ),
        (r"So \[ P(A \cup B) = P(A) + P(B) - P(A \cap B) \le P(A) + P(B) \]", "proved proved"),
        (r"So \[ P(A \cup B) = P(A) + P(B) + P(A \cap B) \]", "suspect"),
        (r"For $t > 0$ we have \[ \Pr(|X - \mu| \ge t) \le \frac{\mathbb{E}(X - \mu)^2}{t^2} \]", "proved"),
        (r"So \[ \sup_{h \in H} \mathbb{E}[g(h, Y)] \le \mathbb{E}[\sup_{h \in H} g(h, Y)] \]", "proved"),
        (r"So \[ \mathbb{E}[\sup_{h \in H} g(h, Y)] \le \sup_{h \in H} \mathbb{E}[g(h, Y)] \]", "suspect"),
        (r"So \[ \min_{1 \le t \le T} G_t^2 \le \frac{1}{T} \sum_{t=1}^T G_t^2 \]", "proved"),
        (r"Let $f$ be $L$-smooth, and let $x^*$ be a minimiser of $f$." + GRADIENT, "proved"),
        (r"Let $f$ be $L$-smooth, and let $x^*$ be a minimiser of $f$ over $C$." + GRADIENT, "conditional"),
        (r"So \[ \Pr(X \le \epsilon) \le 1 - \delta \]", "open"),
        (r"Let $x^* = \arg\min_x f(x)$. So \[ f(y) - f(z) \le f(y) - f(x^*) \]", "proved"),
        (r"Let $x^* \in \arg\min_{x \in C} f(x)$. So \[ f(y) - f(z) \le f(y) - f(x^*) \]", "conditional"),
    ],
)
def test_a_document(review, text, kinds):
    assert [finding.kind for finding in review(text)] == kinds.split()


@pytest.mark.parametrize(
    "text",
    [
        SGD + r"\[ \mathbb{E}_t \langle g_t, x_{t+1} \rangle = \langle \nabla f(x_t), x_{t+1} \rangle \]",
        r"We project on a ball. Let $f$ be $L$-smooth, and let $x^*$ be a minimiser of $f$." + GRADIENT,
        r"So \[ \mathbb{E}_p[X] + 1 = \mathbb{E}_q[X] + 1 \]",
        r"Let $\mathbb{E}_p[X] = 0$. So \[ \mathbb{E}_q[2 X] = 0 \]",
        r"Minimise $f(x)$ under \[ h_i(x) = 0. \] So \[ \sum_{i=1}^n (h_i(x) - a_i)^2 = \sum_{i=1}^n (h_i(x)^2 - a_i h_i(x) + a_i^2) \]",
    ],
)
def test_its_last_step_is_not_proved(review, text):
    assert review(text)[-1].kind != "proved"
