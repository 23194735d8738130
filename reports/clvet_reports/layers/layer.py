"""One layer, whichever format it came from, and its entry in a layer file (suites/nn/conv/layer_file.c)."""

from dataclasses import dataclass

# The limits of layer_file.c.
MOST_SIZE = 2**20
MOST_STEP = 2**12
MOST_PADDING = 2**16
MOST_TAPS = 2**20
MOST_SPAN = 2**30
NAME_LENGTH = 63


class LeftOut(Exception):
    """An operator of a kind that clvet tests, in a form that it does not. The message says which form."""


@dataclass(frozen=True)
class Axis:
    size: int = 1
    kernel: int = 1
    stride: int = 1
    dilation: int = 1
    before: int = 0
    after: int = 0  # a transposed convolution crops by these, and a negative `after` extends its output

    @property
    def reach(self) -> int:
        return (self.kernel - 1) * self.dilation + 1

    @property
    def spread(self) -> int:
        """The output of a transposed convolution that crops nothing."""
        return (self.size - 1) * self.stride + self.reach

    @property
    def same_padding(self) -> int:
        """On both sides together, for an output of the size divided by the stride, rounded up."""
        return max((self.size - 1) // self.stride * self.stride + self.reach - self.size, 0)

    def output(self, transposed: bool) -> int:
        if transposed:
            return self.spread - self.before - self.after
        return (self.size + self.before + self.after - self.reach) // self.stride + 1

    def __post_init__(self) -> None:
        if min(self.size, self.kernel, self.stride, self.dilation) < 1 or self.before < 0:
            raise LeftOut("impossible sizes")


def pair(y: int, x: int) -> int | list[int]:
    return y if y == x else [y, x]


@dataclass(frozen=True)
class Layer:
    kind: str  # conv, transposed or fully_connected; see `file_kind`
    type: str
    batch: int
    channels: int
    outputs: int
    bias: bool
    activation: str = "none"
    layout: str = "nhwc"
    groups: int = 1
    y: Axis = Axis()
    x: Axis = Axis()

    @property
    def file_kind(self) -> str:
        return "depthwise" if self.kind == "conv" and self.groups == self.channels > 1 else self.kind

    @property
    def output_shape(self) -> tuple[int, ...]:
        """In NHWC order, whatever the layout."""
        height, width = (axis.output(self.kind == "transposed") for axis in (self.y, self.x))
        return self.batch, height, width, self.outputs

    def __post_init__(self) -> None:
        axes = (self.y, self.x)
        if (
            min(*self.output_shape, self.channels, self.groups) < 1
            or self.channels % self.groups
            or self.outputs % self.groups
            or (self.kind != "transposed" and min(axis.after for axis in axes) < 0)
        ):
            raise LeftOut("impossible sizes")
        if (
            max(self.batch, self.channels, self.outputs, self.y.size, self.x.size) > MOST_SIZE
            or max(max(axis.kernel, axis.stride, axis.dilation) for axis in axes) > MOST_STEP
            or max(max(axis.before, abs(axis.after)) for axis in axes) > MOST_PADDING
            or self.y.kernel * self.x.kernel * self.channels // self.groups > MOST_TAPS
            or (self.kind == "transposed" and max(axis.size * axis.stride for axis in axes) > MOST_SPAN)
        ):
            raise LeftOut("past the limits of a layer file")

    def name(self, number: int) -> str:
        """Like 01_conv_224x224x3_k3s2_32."""
        if self.kind == "fully_connected":
            return f"{number:02}_{self.kind}_{self.channels}_{self.outputs}"
        y, x = self.y, self.x
        kernel, stride = (
            f"{a}" if a == b else f"{a}x{b}" for a, b in ((y.kernel, x.kernel), (y.stride, x.stride))
        )
        shape = f"{y.size}x{x.size}x{self.channels}_k{kernel}s{stride}_{self.outputs}"
        return f"{number:02}_{self.file_kind}_{shape}"[:NAME_LENGTH]

    def entry(self) -> dict[str, object]:
        y, x, kind = self.y, self.x, self.file_kind
        fields: dict[str, object] = {
            "kind": kind,
            "type": self.type,
            "layout": self.layout,
            "batch": self.batch,
        }
        fields["channels"] = self.channels
        if kind == "depthwise":
            fields["multiplier"] = self.outputs // self.channels
        else:
            fields["outputs"] = self.outputs
        if kind in ("conv", "transposed"):
            fields["groups"] = self.groups
        if kind != "fully_connected":
            fields |= {"height": y.size, "width": x.size, "kernel": pair(y.kernel, x.kernel)}
            fields |= {"stride": pair(y.stride, x.stride), "dilation": pair(y.dilation, x.dilation)}
            fields["padding"] = [y.before, max(y.after, 0), x.before, max(x.after, 0)]
        if min(y.after, x.after) < 0:
            fields["output_padding"] = pair(max(-y.after, 0), max(-x.after, 0))
        return fields | {"bias": self.bias, "activation": self.activation, "output_shape": self.output_shape}
