// Asks the program, which is at the page's own address.

/** Tells this tab's edits from another's. */
export const TAB = crypto.randomUUID();

/** The program does not answer, or is another run of it with another secret. */
export class Stopped extends Error {}

/** The compiler refuses the edit, and would again. */
export class Invalid extends Error {}

/** Gives the answer, or throws the reason for a refusal.
 * @param {string} ask @param {object} [details] @returns {Promise<any>} */
export async function ask(ask, details) {
  const body = JSON.stringify({ tab: TAB, ask, ...details });
  const request = fetch("ask", { method: "POST", headers: { "content-type": "application/json" }, body });
  const answer = await request.then((response) => response.json()).catch(() => undefined);
  if (!answer) throw new Stopped("the studio has stopped");
  if (answer.error) throw new (answer.is_invalid ? Invalid : Error)(answer.error);
  return answer;
}

/** @param {unknown} error */
export const reasonOf = (error) => (error instanceof Error ? error.message : String(error));
