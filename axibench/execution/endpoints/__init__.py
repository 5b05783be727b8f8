"""Models behind OpenAI's and Anthropic's protocols. The SDKs are imported only when an `Endpoint` is opened."""

from axibench.execution.endpoints.endpoint import DEFAULT_RETRIES, DEFAULT_TIMEOUT, Endpoint
from axibench.execution.endpoints.target import Target, choose, output_limit

__all__ = ["DEFAULT_RETRIES", "DEFAULT_TIMEOUT", "Endpoint", "Target", "choose", "output_limit"]
