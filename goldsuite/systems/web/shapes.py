"""How each provider spells a reply, a message and its parts. `messages.py` reads by these tables.

A path is keys or list places between dots, and `|` parts alternatives. A key in camel case also
stands for its snake case, in which Python's SDKs dump it.
"""

from dataclasses import dataclass
from enum import Enum, auto


class Meaning(Enum):
    TEXT = auto()
    REFUSAL = auto()
    CALL = auto()
    BROKEN_CALL = auto()
    RESULT = auto()
    """What a tool gave back."""
    MEDIA = auto()
    """A model can be given it, but as a model's answer it cannot be compared."""
    ASIDE = auto()
    """Reasoning or book-keeping, which is addressed neither to the user nor to a tool."""


@dataclass(frozen=True)
class PartShape:
    """The paths to what a part holds."""

    meaning: Meaning
    value: str = ""
    """Its words, a call's arguments, or a tool's result."""
    id: str = "call_id|id"
    name: str = "name"
    tool: str = ""
    """The name of a built-in tool, which its calls do not state."""
    argument: str = ""
    """If the value is no object of arguments, the name of the one argument that it is."""
    result: str = ""
    """If the provider has made the call itself, what it got."""


def _built_in(tool: str, value: str, argument: str = "", result: str = "") -> PartShape:
    return PartShape(Meaning.CALL, value, tool=tool, argument=argument, result=result)


def _all(kinds: str, shape: PartShape) -> dict[str, PartShape]:
    return dict.fromkeys(kinds.split(), shape)


_ASIDE = PartShape(Meaning.ASIDE)
_MEDIA = PartShape(Meaning.MEDIA)

BY_TYPE = {
    # OpenAI's chat
    "text": PartShape(Meaning.TEXT, "text"),
    "refusal": PartShape(Meaning.REFUSAL, "refusal"),
    "function": PartShape(Meaning.CALL, "function.arguments|arguments", name="function.name|name"),
    "custom": PartShape(Meaning.CALL, "custom.input", name="custom.name", argument="input"),
    **_all("image_url input_audio audio_url video_url file", _MEDIA),
    # OpenAI's Responses
    **_all("input_text output_text", PartShape(Meaning.TEXT, "text")),
    **_all("function_call mcp_approval_request", PartShape(Meaning.CALL, "arguments")),
    "custom_tool_call": PartShape(Meaning.CALL, "input", argument="input"),
    "mcp_call": PartShape(Meaning.CALL, "arguments", result="output|error"),
    "web_search_call": _built_in("web_search", "action", result="results"),
    "file_search_call": _built_in("file_search", "queries", "queries", "results"),
    "code_interpreter_call": _built_in("code_interpreter", "code", "code", "outputs"),
    "image_generation_call": _built_in("image_generation", "revised_prompt", "prompt", "status"),
    "computer_call": _built_in("computer", "action|actions", "action"),
    "local_shell_call": _built_in("local_shell", "action"),
    "shell_call": _built_in("shell", "action"),
    "apply_patch_call": _built_in("apply_patch", "operation"),
    **_all(
        "function_call_output custom_tool_call_output computer_call_output shell_call_output "
        "local_shell_call_output apply_patch_call_output",
        PartShape(Meaning.RESULT, "output"),
    ),
    "mcp_approval_response": PartShape(Meaning.RESULT, "approve", "approval_request_id"),
    **_all("reasoning mcp_list_tools compaction", _ASIDE),
    **_all("input_image input_file", _MEDIA),
    # Anthropic
    **_all("tool_use server_tool_use mcp_tool_use", PartShape(Meaning.CALL, "input")),
    **_all(
        "tool_result mcp_tool_result web_search_tool_result web_fetch_tool_result "
        "code_execution_tool_result bash_code_execution_tool_result tool_search_tool_result "
        "text_editor_code_execution_tool_result advisor_tool_result",
        PartShape(Meaning.RESULT, "content", "tool_use_id"),
    ),
    **_all("thinking redacted_thinking", _ASIDE),
    **_all("image document search_result container_upload", _MEDIA),
    # LangChain
    **_all("tool_call server_tool_call", PartShape(Meaning.CALL, "args")),
    "invalid_tool_call": PartShape(Meaning.BROKEN_CALL, "args"),
    "server_tool_result": PartShape(Meaning.RESULT, "output", "tool_call_id"),
    **_all("audio video text-plain", _MEDIA),
}

BY_KEY = {
    "text": PartShape(Meaning.TEXT),
    # Gemini
    "function_call": PartShape(Meaning.CALL, "args"),
    "function_response": PartShape(Meaning.RESULT, "response"),
    "executable_code": _built_in("code_execution", "code", "code"),
    "code_execution_result": PartShape(Meaning.RESULT, "output"),
    **_all("thought thought_signature part_metadata video_metadata media_resolution", _ASIDE),
    **_all("inline_data file_data", _MEDIA),
    # Bedrock
    "tool_use": PartShape(Meaning.CALL, "input", "toolUseId"),
    "tool_result": PartShape(Meaning.RESULT, "content", "toolUseId"),
    "citations_content": PartShape(Meaning.TEXT, "content"),
    "guard_content": PartShape(Meaning.TEXT, "text.text"),
    **_all("reasoning_content cache_point", _ASIDE),
    **_all("image document video audio search_result", _MEDIA),
}
"""For the parts that have no `type`. Paths start below the key."""

LISTED_CALL = PartShape(
    Meaning.CALL, "function.arguments|arguments|args|parameters", name="function.name|name"
)
"""A call that has no `type`: in a list of calls, between tags, or in a data set."""

ROLES = {
    **{role: role for role in ("system", "developer", "user", "assistant", "tool")},
    **dict.fromkeys(("human", "HumanMessage"), "user"),
    **dict.fromkeys(("model", "ai", "gpt", "AIMessage", "AIMessageChunk"), "assistant"),
    **dict.fromkeys(("function", "observation", "function_response", "ipython"), "tool"),
    **dict.fromkeys(("tool_response", "ToolMessage"), "tool"),
    "SystemMessage": "system",
}
CALLING_ROLES = ("function_call", "tool_call")
"""ShareGPT's, whose words are the JSON of one call or of several."""

ROLE = "role|from|type"
CONTENT = "content|parts|value"
CALLS = "toolCalls|additional_kwargs.tool_calls"
LEGACY_CALL = "function_call|additional_kwargs.function_call"
REFUSAL = "refusal|additional_kwargs.refusal"
WRAPPED = "kwargs|data"
"""Where LangChain's serialisations keep the message."""


@dataclass(frozen=True)
class ReplyShape:
    """The paths in a server's reply."""

    known_by: str
    """Only a reply of this shape has something there."""
    messages: str
    """One message, or a list of items."""
    reason: str
    """Why the model stopped."""


REPLIES = (
    ReplyShape("choices.0.message", "choices.0.message", "choices.0.finish_reason"),
    ReplyShape("output.0.type", "output", "status"),
    ReplyShape(
        "candidates.0.content|candidates.0.finishReason|promptFeedback.blockReason",
        "candidates.0.content",
        "candidates.0.finishReason|promptFeedback.blockReason",
    ),
    ReplyShape("output.message", "output.message", "stopReason"),
    ReplyShape("message.role", "message", "done_reason|finish_reason|message.stop_reason"),
)
BY_OBJECT = {"chat.completion": REPLIES[0], "response": REPLIES[1]}
"""A reply that names its kind is known even if it is empty."""
BARE_MESSAGE = ReplyShape(
    "stop_reason",
    "",
    "stop_reason|finish_reason|response_metadata.finish_reason|response_metadata.stopReason"
    "|response_metadata.done_reason|response_metadata.status",
)

# Any other reason to stop, such as `length` or `max_tokens`, leaves the reply unfinished.
FINISHED = ("", "stop", "end_turn", "stop_sequence", "eos", "eos_token", "completed", "complete")
CALLED = ("tool_calls", "tool_call", "function_call", "tool_use")
REFUSED = (
    *("content_filter", "refusal", "content_filtered", "guardrail_intervened"),
    *("safety", "recitation", "blocklist", "prohibited_content", "spii"),
)

USAGE = "usage|usageMetadata"
CACHED_APART = "cacheReadInputTokens"
TOKENS = {
    # Anthropic and Bedrock leave what they cache out of the input, and Gemini its thoughts.
    "input tokens": (
        "prompt_tokens|inputTokens|promptTokenCount",
        "cache_creation_input_tokens|cacheWriteInputTokens",
        CACHED_APART,
    ),
    "output tokens": ("completion_tokens|outputTokens|candidatesTokenCount", "thoughtsTokenCount"),
    "cached input tokens": (
        "prompt_tokens_details.cached_tokens|input_tokens_details.cached_tokens"
        f"|cachedContentTokenCount|prompt_cache_hit_tokens|{CACHED_APART}",
    ),
}
"""Each count is the sum of what is at its paths."""
