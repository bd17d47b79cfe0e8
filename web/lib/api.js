// The client of the daemon's JSON API. A stream is one message per line.

/** @typedef {keyof Api.Methods} Method */

/** The gRPC status codes that the app tells apart. */
export const Code = {
  INVALID_ARGUMENT: 3,
  DEADLINE_EXCEEDED: 4,
  NOT_FOUND: 5,
  ALREADY_EXISTS: 6,
  PERMISSION_DENIED: 7,
  RESOURCE_EXHAUSTED: 8,
  FAILED_PRECONDITION: 9,
  OUT_OF_RANGE: 11,
  INTERNAL: 13,
  UNAVAILABLE: 14,
  UNAUTHENTICATED: 16,
};

/** A call that failed. A lost connection has the code `UNAVAILABLE`. */
export class ApiError extends Error {
  /** @param {Api.Failure} failure */
  constructor({ code = Code.INTERNAL, message = "", field = "", metadata = {} }) {
    super(message);
    this.code = code;
    /** The path of the refused field, such as `problem.n_queens.n`. */
    this.field = field;
    /** The `line`, `row` and `column` of the cause, where they apply. */
    this.metadata = metadata;
  }

  static lostConnection() {
    return new ApiError({ code: Code.UNAVAILABLE, message: "the connection was lost" });
  }
}

/**
 * Whether the error only means that the caller's signal ended the call.
 * @param {unknown} error
 */
export const isAbort = (error) => error instanceof DOMException && error.name === "AbortError";

/** @type {{token: () => string, askForToken: () => Promise<boolean>}} */
let credentials = { token: () => "", askForToken: async () => false };

/**
 * Sets the source of the access token. A refused call is repeated if `askForToken` gives true.
 * @param {typeof credentials} source
 */
export function useCredentials(source) {
  credentials = source;
}

/**
 * Calls a method that has one response. An array is sent as a stream of requests.
 * @template {Method} Name
 * @param {Name} method
 * @param {Api.Methods[Name][0] | Api.Methods[Name][0][]} request
 * @param {AbortSignal} [signal]
 * @returns {Promise<Api.Methods[Name][1]>}
 */
export async function call(method, request, signal) {
  const response = await post(method, request, signal);
  const message = await orConnectionError(response.json(), signal);
  if (message.error) throw fromStatus(message.error);
  return message;
}

/**
 * Calls a method that streams its responses. Leaving the loop, or the signal, cancels the call.
 * @template {Method} Name
 * @param {Name} method
 * @param {Api.Methods[Name][0]} request
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<Api.Methods[Name][1]>}
 */
export async function* stream(method, request, signal) {
  const { body } = await post(method, request, signal);
  if (!body) throw ApiError.lostConnection();
  const [reader, decoder] = [body.getReader(), new TextDecoder()];
  let [unfinished, hasSummary, lastPause] = ["", false, performance.now()];
  try {
    for (;;) {
      const { done, value } = await orConnectionError(reader.read(), signal);
      if (done) break;
      const lines = decoder.decode(value, { stream: true }).split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      for (const line of lines.filter(Boolean)) {
        signal?.throwIfAborted();
        const message = JSON.parse(line);
        if (message.error) throw fromStatus(message.error);
        hasSummary ||= "summary" in message;
        yield message;
        // Buffered data resolves at once, so a fast stream would otherwise keep the page from drawing.
        if (performance.now() - lastPause > 6) {
          await new Promise((resolve) => setTimeout(resolve));
          lastPause = performance.now();
        }
      }
    }
    // Every stream of the API ends with a summary.
    if (!hasSummary) throw ApiError.lostConnection();
  } finally {
    reader.cancel().catch(() => {});
  }
}

/**
 * Runs a search to its end.
 * @param {Api.Problem} problem
 * @param {Api.Options} options
 * @param {AbortSignal} [signal]
 */
export async function solve(problem, options, signal) {
  /** @type {{started: Api.Started, solutions: Api.Solution[], summary: Api.Summary}} */
  const result = { started: {}, solutions: [], summary: {} };
  /** @type {Api.Options} */
  const quiet = { trace: "TRACE_NONE", ...options };
  for await (const event of stream("SolverService/Solve", { problem, options: quiet }, signal)) {
    result.started = event.started ?? result.started;
    result.solutions = result.solutions.concat(event.solutions?.solutions ?? []);
    result.summary = event.summary ?? result.summary;
  }
  return result;
}

/**
 * @param {Method} method
 * @param {object} request
 * @param {AbortSignal} [signal]
 */
async function post(method, request, signal) {
  const messages = Array.isArray(request) ? request : [request];
  const body = messages.map((message) => JSON.stringify(message)).join("\n");
  for (;;) {
    const token = credentials.token();
    const headers = new Headers({ "Content-Type": "application/json" });
    if (token) headers.set("Authorization", `Bearer ${token}`);
    const sent = fetch(`backtrack.v1.${method}`, { method: "POST", headers, body, signal });
    const response = await orConnectionError(sent, signal);
    if (response.ok) return response;
    const reply = await response.json().catch(() => ({}));
    // Another call may have obtained a token in the meantime.
    const mayRetry = async () => credentials.token() !== token || credentials.askForToken();
    if (response.status === 401 && (await mayRetry())) continue;
    signal?.throwIfAborted();
    const code = response.status > 500 ? Code.UNAVAILABLE : Code.INTERNAL;
    throw fromStatus(reply.error ?? { code, message: `HTTP status ${response.status}` });
  }
}

/**
 * @template Value
 * @param {Promise<Value>} promise
 * @param {AbortSignal} [signal]
 */
async function orConnectionError(promise, signal) {
  try {
    return await promise;
  } catch {
    signal?.throwIfAborted();
    throw ApiError.lostConnection();
  }
}

/**
 * @typedef {{fieldViolations?: {field: string}[], metadata?: Record<string, string>}} Detail
 * @param {{code: number, message: string, details?: Detail[]}} status
 */
function fromStatus({ code, message, details = [] }) {
  const field = details.flatMap((detail) => detail.fieldViolations ?? [])[0]?.field;
  const metadata = details.find((detail) => detail.metadata)?.metadata;
  return new ApiError({ code, message, field, metadata });
}
