/**
 * Runs one task at a time: starting a task cancels the one before it. A task first waits for
 * `delay` milliseconds, so that quick typing makes few calls.
 * @param {AbortSignal} pageSignal Cancels every task.
 * @param {number} [delay]
 */
export function latestOnly(pageSignal, delay = 0) {
  let current = new AbortController();
  pageSignal.addEventListener("abort", () => current.abort());
  return {
    cancel: () => current.abort(),
    /** @param {(signal: AbortSignal) => Promise<unknown>} task */
    async start(task) {
      current.abort();
      const { signal } = (current = new AbortController());
      await new Promise((resolve) => setTimeout(resolve, delay));
      if (!signal.aborted && !pageSignal.aborted) await task(signal);
    },
  };
}
