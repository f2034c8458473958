"""Metrics in Prometheus's text format, for a table and for the floor."""

from collections.abc import Iterable, Mapping
from functools import cache
from importlib.metadata import version

from flask import Response
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily, InfoMetricFamily, Metric
from prometheus_client.registry import Collector

PATH = "/metrics"


class _Gathered(Collector):
    def __init__(self, metrics: Iterable[Metric]) -> None:
        self._metrics = metrics

    def collect(self) -> Iterable[Metric]:
        return self._metrics


def exposed(*metrics: Metric) -> Response:
    text = generate_latest(_Gathered(metrics))
    return Response(text, content_type="text/plain; version=0.0.4; charset=utf-8")


def info(**labels: str) -> Metric:
    return InfoMetricFamily("tablemgr", "What is running.", {"version": _version(), **labels})


def gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"tablemgr_{name}", meaning, value)


def gauges(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"tablemgr_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


@cache
def _version() -> str:
    return version("tablemgr")
