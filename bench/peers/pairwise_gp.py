"""BoTorch's PairwiseGP with EUBO (Lin and colleagues, 2022), at the library's defaults.

Each line of standard input is a JSON call, and gets a line {"picks", "milliseconds"} back:

  {"call": "start", "seed", "candidates" or "dimensions"}   a new person, and their first pair
  {"call": "answer", "chosen"}                              the next pair
  {"call": "best"}                                          the pick with the highest posterior mean
"""

import json
import sys
import time
import warnings
import zlib

warnings.simplefilter("ignore")

import torch
from botorch.acquisition import PosteriorMean
from botorch.acquisition.preference import AnalyticExpectedUtilityOfBestOption
from botorch.exceptions import ModelFittingError
from botorch.fit import fit_gpytorch_mll
from botorch.models.pairwise_gp import PairwiseGP, PairwiseLaplaceMarginalLogLikelihood
from botorch.optim import optimize_acqf

torch.set_num_threads(1)
torch.set_default_dtype(torch.float64)

RESTARTS = 3
RAW_SAMPLES = 512
# A catalog has too many pairs to try them all. EUBO is tried on every pair among the SHORTLIST
# most promising items, and on the leader against each of the RIVALS most promising.
SHORTLIST = 40
RIVALS = 500
# The posterior of a set of points holds their whole covariance.
CHUNK = 250


class Cube:
    """Any point of the unit cube can be offered."""

    def __init__(self, dimensions):
        self.bounds = torch.stack([torch.zeros(dimensions), torch.ones(dimensions)])

    def points(self, picks):
        return picks

    def first_pair(self):
        return torch.rand(self.bounds.shape)

    def next_pair(self, model, _asked):
        return self.maximize(AnalyticExpectedUtilityOfBestOption(pref_model=model), 2)

    def best(self, model):
        return self.maximize(PosteriorMean(model), 1)

    def maximize(self, acquisition, count):
        return optimize_acqf(acquisition, self.bounds, count, RESTARTS, RAW_SAMPLES)[0]


class Catalog:
    """Only the candidates can be offered, and no pair twice."""

    def __init__(self, candidates):
        self.candidates = torch.tensor(candidates, dtype=torch.float64)

    def points(self, picks):
        return self.candidates[picks]

    def first_pair(self):
        return torch.randperm(len(self.candidates))[:2]

    @torch.no_grad()
    def next_pair(self, model, asked):
        mean, deviation = self.predict(model)
        promising = (mean + 2 * deviation).argsort(descending=True)
        pairs = torch.cat([
            torch.combinations(promising[:SHORTLIST]),
            torch.cartesian_prod(mean.argmax()[None], promising[:RIVALS]),
        ])
        taken = {frozenset(pair.tolist()) for pair in asked}
        pairs = pairs[[a != b and frozenset((a, b)) not in taken for a, b in pairs.tolist()]]
        merits = AnalyticExpectedUtilityOfBestOption(pref_model=model)(self.points(pairs))
        return pairs[merits.nan_to_num(-torch.inf).argmax()]

    def best(self, model):
        return self.predict(model)[0].argmax()[None]

    @torch.no_grad()
    def predict(self, model):
        posteriors = (model.posterior(chunk) for chunk in self.candidates.split(CHUNK))
        moments = [torch.cat([each.mean, each.variance.sqrt()], dim=1) for each in posteriors]
        return torch.cat(moments).unbind(dim=1)


class Session:
    def start(self, seed, candidates=None, dimensions=None):
        torch.manual_seed(zlib.crc32(seed.encode()))
        self.space = Catalog(candidates) if candidates else Cube(dimensions)
        self.asked = [self.space.first_pair()]
        self.comparisons = []
        return self.asked[-1]

    def answer(self, chosen):
        first = 2 * len(self.comparisons)
        self.comparisons.append([first + chosen, first + 1 - chosen])
        points = self.space.points(torch.cat(self.asked))
        self.model = PairwiseGP(points, torch.tensor(self.comparisons))
        try:
            fit_gpytorch_mll(PairwiseLaplaceMarginalLogLikelihood(self.model.likelihood, self.model))
        except ModelFittingError:
            print("A fit failed, so this step keeps the default hyperparameters.", file=sys.stderr)
            self.model.eval()
        self.asked.append(self.space.next_pair(self.model, self.asked))
        return self.asked[-1]

    def best(self):
        return self.space.best(self.model)


session = Session()
for line in sys.stdin:
    request = json.loads(line)
    started = time.process_time()
    picks = getattr(session, request.pop("call"))(**request)
    milliseconds = 1000 * (time.process_time() - started)
    print(json.dumps({"picks": picks.tolist(), "milliseconds": milliseconds}), flush=True)
