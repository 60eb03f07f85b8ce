"""Each expression is recorded and simulated, and must give what PyTorch gives."""

import copy

import pytest
import torch
from torch import nn
from torch.nn import functional as F  # noqa: N812

import hdcsim

# x and y are floats of [6, 20], i and j integers of that shape, z complex, and k indices of [6].
EXPRESSIONS = {
    "arithmetic": """
        x + y, x - 2.5, 3 - x, x * y, x / y, torch.add(x, y, alpha=3), -x, x.abs(), 1 / x,
        x % y, i + j, i * 2.5, i / j, i // j, i % j, torch.div(i, j, rounding_mode="trunc"),
        x // y, i.fmod(j), x.fmod(y), x ** 2, x.abs() ** y, 2 ** x, i ** 3, x.abs() ** -0.5,
        i << 2, i >> 1, i & j, i | 3, i ^ j, ~i, ~(i > 0), (i > 0) + (j > 0), x.lerp(y, 0.3),
        x.addcmul(x, y), x.double() * y, i.char() * 100, i.byte() - 7,
        (i.short() * 9000).float(), i * 2**40""",
    "rounding": """
        x.floor(), x.ceil(), (x * 3).round(), x.trunc(), x.frac(), x.sign(), (x * 9).long(),
        (x * 9).char(), x.bool(), x.round(decimals=1), x.half() * y.half(), x.bfloat16() + 1,
        x.clamp(-1, 0.5), x.clamp(min=y), i.clamp(max=2), x.maximum(y), i.minimum(j),
        x.signbit()""",
    "functions": """
        x.exp(), x.abs().log(), x.sin(), x.cos(), x.tan(), x.tanh(), x.erf(), x.sigmoid(),
        x.atan(), x.abs().sqrt(), x.abs().rsqrt(), (x * 1e-9).log1p(), (x * 1e-9).expm1(),
        x.expm1(), x.exp2(), x.abs().log2(), x.abs().log10(), x.sinh(), x.cosh(),
        x.tanh().asin(), x.tanh().acos(), x.atan2(y), x.double().atan2(y), i.atan2(j),
        x.hypot(y), i.exp(), x.sigmoid().logit()""",
    "not finite": """
        x.log(), x.log().nan_to_num(), x.log().isnan(), (i / 0).isinf(), x.log().relu(),
        x.log().clamp(0, 1), x.log().maximum(y), (i / 0).isfinite(), x.log().nansum(1),
        x.log().amax(1), x.log().argmax(1), x.log().amin(0), x.log().sort(stable=True).indices,
        x.log().topk(2).values, x.masked_fill(i > 0, -torch.inf).softmax(1)""",
    "comparisons": """
        x < y, i == j, i >= 0.5, x != x, torch.where(x > 0, x, 0), torch.where(i > 0, 1, -1.5),
        i.logical_xor(j), x.logical_and(i), i.logical_not(), x.isclose(y, atol=1), x.equal(y),
        x.allclose(x), torch.isin(i, k), torch.bucketize(x, torch.linspace(-1, 1, 5))""",
    "reductions": """
        x.sum(), x.sum(0), i.sum(1, keepdim=True), (i > 0).sum(), x.mean(1), x.prod(0),
        x.amax(), x.max(1), i.min(0), i.argmax(), i.argmin(1), x.var(1),
        x.std(0, correction=0), x.norm(dim=1), x.norm(p=1), x.logsumexp(1), i.any(1), i.all(),
        x.cumsum(1), i.cumsum(0), x.cumprod(1), x.view(2, 3, 4, 5).sum([1, 3]),
        x.view(2, 3, 4, 5).mean([-1, -2]), x[0, 0].sum(0), i.mode(1).values, x.median(),
        x.median(1), i.count_nonzero(), x[:0].sum(0), x.aminmax(), x.sum(dtype=torch.float64),
        torch.std_mean(x, 1)""",
    "orderings": """
        x.sort(), x.sort(0, descending=True), i.sort(stable=True), x.argsort(0), x.topk(3),
        i.sort(dim=1, descending=True, stable=True), x.topk(12, largest=False), x.kthvalue(2),
        i.unique(return_inverse=True, return_counts=True), (i % 2)[:2].unique(dim=1),
        (x.flatten()[:, None] * y[0, :5]).flatten().sort(), i.repeat(1, 30).sort(stable=True)""",
    "views": """
        x.T + 1, x[1:, ::3] * 2, x.T.reshape(4, 30), x.diagonal() - 1,
        x.unfold(1, 4, 3).sum(2), x[None].expand(3, 6, 20) + y, x.roll(3, 1), x.roll(7),
        x.flip(0), x.repeat(2, 2), x.tril(), torch.cat([x, i], 1), torch.stack([x, y], 2),
        torch.stack([x[4], x[0], x[5]]), x[0].diag(), torch.stack([x[:, 1], x[:, 3]], 1),
        F.pad(x, [2, -1, 1, 0], value=3), x.repeat_interleave(2),
        F.pad(x[None], [2, 3], mode="reflect"), torch.cat([x[:0], y]),
        x.repeat_interleave(k, 0)""",
    "indices": """
        x[k], x[:, k], x[k, k], x[k - 6], x.view(6, 2, 10)[k, :, k], x[x > 0], x[k > 2],
        i.nonzero(), x.gather(1, i.abs()), x.index_select(1, k), F.embedding(k, x),
        F.one_hot(k, 6), k.bincount(), x.scatter(1, k[:, None], 2.5),
        x.scatter_add(1, i.abs(), y), x.index_add(0, k, y, alpha=2), x.masked_fill(i > 0, 3),
        x.masked_select(i > 0), x.masked_scatter(i > 0, y), x.take(k), x.index_fill(1, k, 0),
        x.index_copy(0, k.argsort(), y), i.index_add(0, k, j)""",
    "products": """
        x @ y.T, i @ j.T, x @ y[0], x[0] @ y[0], x.view(2, 3, 20) @ y.T,
        torch.outer(x[0], y[1]), x.view(2, 3, 20) @ y.view(2, 20, 3),
        torch.addmm(x[:, :6], x, y.T, beta=2, alpha=3), torch.einsum("ij,kj->ki", x, y),
        x.double() @ y.double().T, torch.cdist(x, y), F.cosine_similarity(x, y),
        F.normalize(x), torch.kron(x[:2, :2], y), (x @ x.T).inverse(), x.pinverse(),
        torch.linalg.pinv(x.T @ x), torch.linalg.solve(x @ x.T, y)""",
    "new tensors": """
        torch.arange(7), torch.arange(0.5, 3, 0.1), torch.linspace(-1, 1, 9), torch.eye(3),
        x.new_ones(2), torch.full([2, 3], 7), torch.zeros_like(i), torch.tensor([1, 2]) * 2,
        torch.randn(5) + 1, torch.randperm(6)[k], torch.empty(4).fill_(2),
        torch.bernoulli(x.sigmoid()) * y""",
    "complex numbers": """
        z * z.conj(), z + x, 1 / z, z / z.flip(0), z.abs(), z.angle(), z.sum(0), z.prod(0),
        z @ z.mH, z.exp(), z ** 2, z ** 0.5, z.sgn(), z.real * z.imag, torch.polar(x.abs(), y),
        z == z[0], torch.cat([z, z])[k], z.cdouble() * 2j, z.conj().imag + 1,
        torch.view_as_real(z * 2) + 1, torch.fft.fft(z), torch.fft.ifft(z, dim=0),
        torch.fft.rfft(x), torch.fft.irfft(z), torch.fft.fft2(x.double()),
        torch.fft.irfft(torch.fft.rfft(x, norm="ortho"), 19)""",
    "sparse matrices": """
        (torch.sparse_coo_tensor(i[:2].abs(), x[0], [20, 20]) * 0.5) @ y[0],
        torch.sparse_coo_tensor(i[:2].abs(), x[0], [20, 20]).to_dense()""",
}


def operands():
    x, y = torch.randn(2, 6, 20)
    i, j = torch.randint(-5, 6, [6, 20]), torch.randint(1, 4, [6, 20]) * (x.sign().long())
    z, k = torch.randn(6, 20, dtype=torch.cfloat), torch.tensor([3, 0, 5, 3, 1, 2])
    return {"x": x, "y": y, "i": i, "j": j, "z": z, "k": k, "torch": torch, "F": F}


def leaves(value):
    if isinstance(value, list | tuple):
        return [leaf for item in value for leaf in leaves(item)]
    return [value] if isinstance(value, torch.Tensor) else []


def assert_simulated(program, tensors, tolerance=1e-4):
    """With a fixed tolerance too, so that it does not rest on the recording's own bounds."""
    result = program.run(mode="functional")
    for number, tensor in enumerate(leaves(tensors)):
        loose = {torch.float64: 1e-6, torch.complex128: 1e-6, torch.half: 30, torch.bfloat16: 200}
        most = (
            tolerance
            * loose.get(tensor.dtype, 1)
            * (tensor.is_floating_point() or tensor.is_complex())
        )
        torch.testing.assert_close(
            result.value(tensor),
            tensor.detach().as_subclass(torch.Tensor),
            rtol=most,
            atol=most,
            equal_nan=True,
            msg=lambda text, number=number: f"result {number}: {text}",
        )
    assert result.passed


@pytest.mark.parametrize("kind", EXPRESSIONS)
def test_expressions(kind):
    names = operands()
    with hdcsim.record() as program:
        results = eval(f"({EXPRESSIONS[kind]})", names)
    assert_simulated(program, results)


@pytest.mark.parametrize(
    "statements",
    [
        "w[2] = y[0]; w[:, 3] += 1; w[1:3, ::2] *= y[:2, :10]; w.T[5].zero_(); "
        "w.diagonal().fill_(9)",
        "v = w[1:]; w += 1; u = v * 2; v.mul_(3); u -= w[:5]",
        "w[k] = y.flip(0)[k]; w[w > 0] = 0; w[k, k] += 1; w[i > 2] = y[i > 2]; w[:, k[:3]] = 7",
        "x[0] = 1; x.add_(y, alpha=2); u = x.clone(); x.index_add_(0, k, y); x.clamp_(0)",
        "u = w.index_add(0, k, y); v = u.index_add(0, k, y); s = u.index_add(0, k, x); u += s",
        "u = torch.empty(0); torch.mul(x, y, out=u); torch.sum(x, 0, out=w[1]); w.copy_(w * i)",
        "w.data = y.sign(); w[0].normal_(); w.t_(); u = w + 1; i.copy_(w.T * 3)",
        "u = copy.deepcopy(w); v = copy.deepcopy(x); u += v; w -= 1",
        "u = z * 2; u[0] = z[1]; u.real += 1; u *= z; u[1:, 2] = 3; w.copy_(u.imag)",
        "u = torch.empty(3, 20); u[0], u[1:] = x[0], y[:2]; torch._foreach_add_([u, w], 2.0)",
    ],
)
def test_writes_in_place(statements):
    names = operands() | {"copy": copy}
    with hdcsim.record() as program:
        exec(f"w = x + y; {statements}", names)
    assert_simulated(program, [names[name] for name in "wuvs" if name in names])


class Last(nn.Module):
    def forward(self, x):
        return x[0]


LAYERS = {
    "linear": (lambda: [nn.Linear(8, 5), nn.ReLU(), nn.Dropout(), nn.Linear(5, 3, False)], [4, 8]),
    "activations": (
        lambda: [
            nn.LeakyReLU(),
            nn.GELU(),
            nn.GELU("tanh"),
            nn.SiLU(),
            nn.ELU(),
            nn.Softplus(),
            nn.Hardtanh(),
            nn.PReLU(),
            nn.Tanh(),
            nn.Mish(),
            nn.Hardswish(),
            nn.Sigmoid(),
            nn.LogSigmoid(),
            nn.Softmax(1),
            nn.LogSoftmax(0),
            nn.GLU(),
        ],
        [4, 8],
    ),
    "norms": (
        lambda: [
            nn.BatchNorm1d(6),
            nn.Tanh(),
            nn.LayerNorm(5),
            nn.GroupNorm(2, 6),
            nn.RMSNorm(5),
            nn.InstanceNorm1d(6),
            nn.BatchNorm1d(6).eval(),
        ],
        [4, 6, 5],
    ),
    "convolutions": (
        lambda: [
            nn.Conv2d(2, 4, 3, padding=1),
            nn.MaxPool2d(3, 2, 1),
            nn.Conv2d(4, 6, (2, 1), 1, 1, 2, 2),
            nn.AvgPool2d(2, ceil_mode=True),
            nn.ConvTranspose2d(6, 2, 3, 2, 1, 1),
            nn.AvgPool2d(2),
            nn.Upsample(scale_factor=2),
            nn.AdaptiveAvgPool2d((3, 2)),
            nn.Flatten(2),
            nn.Conv1d(2, 3, 2, 2),
            nn.MaxPool1d(2, ceil_mode=True),
        ],
        [2, 2, 9, 8],
    ),
    "lstm": (
        lambda: [nn.LSTM(4, 5), Last(), nn.GRU(5, 3), Last(), nn.RNN(3, 2), Last()],
        [3, 2, 4],
    ),
    "transformer": (lambda: [nn.TransformerEncoderLayer(8, 2, 16, batch_first=True)], [2, 5, 8]),
}


@pytest.mark.parametrize("kind", LAYERS)
def test_layers_forward_and_back(kind):
    layers, shape = LAYERS[kind]
    model, x = nn.Sequential(*layers()), torch.randn(shape, requires_grad=True)
    with hdcsim.record() as program:
        y = model(x)
        (y * torch.randn_like(y)).sum().backward()
        with torch.inference_mode():
            again = model.eval()(x)
    gradients = [weight.grad for weight in model.parameters()]
    assert_simulated(program, [y, again, x.grad, gradients], 1e-3)


@pytest.mark.parametrize(
    ("optimiser", "loss"),
    [
        (
            lambda p: torch.optim.SGD(p, 0.1, momentum=0.9),
            lambda y, k: F.mse_loss(y[:, 0], k.float()),
        ),
        (lambda p: torch.optim.Adam(p, weight_decay=0.1), F.cross_entropy),
        (lambda p: torch.optim.AdamW(p, foreach=True), lambda y, k: F.l1_loss(y[:, 0], k.float())),
        (torch.optim.RMSprop, lambda y, k: F.binary_cross_entropy_with_logits(y[:, 0], k / 3)),
    ],
)
def test_training(optimiser, loss):
    model = nn.Sequential(nn.Embedding(9, 6), nn.Flatten(), nn.Linear(12, 3))
    steps, x, labels = (
        optimiser(model.parameters()),
        torch.randint(9, [8, 2]),
        torch.randint(3, [8]),
    )
    with hdcsim.record() as program:
        for _ in range(3):
            steps.zero_grad()
            loss(model(x), labels).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1)
            steps.step()
    assert_simulated(program, list(model.parameters()))
