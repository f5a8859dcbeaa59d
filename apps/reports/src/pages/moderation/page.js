// The moderation page: it polls the server's API, and sends it a moderator's commands.
(() => {
  "use strict";

  /** @typedef {{ key: string, name: string, known_as?: string | null }} Person */
  /** @typedef {{ channel: string, reported: number, received_by_then: number, received: number, throttled: number }} Channel */
  /**
   * @typedef {Person & { level: string, guest: boolean, muted: boolean, address: string, room: number | null,
   *   channels: Channel[], report_disagrees: boolean, refusals: number, last_refusal: string | null,
   *   drift_warnings: number, flags: number }} Player
   */
  /** @typedef {{ until: number | null, reason?: string } | null} Penalty */
  /** @typedef {Person & { level: string, pending: boolean, ban: Penalty, mute: Penalty }} Standing */
  /**
   * @typedef {{ id: number, name: string, phase: string, players: number, capacity: number,
   *   score: number[] | null }} Room
   */
  /** @typedef {Person & { time: number, room: number, team_only: boolean, text: string }} ChatMessage */
  /**
   * @typedef {{ id: string, time: number, actor: string, actor_name: string, action: string, target: string,
   *   target_name: string, detail: string, allowed: boolean }} AuditEntry
   */
  /** @typedef {{ id: string, time: number, room: string, score: number[], shoot_out: number[] | null, abandoned: boolean }} MatchResult */
  /** @typedef {string | number | Node} Cell */

  const REFRESH_MS = 2000;
  const TIMEOUT_MS = 15000;
  /** The header's answer needs no database, so only a server that has stopped takes this long. */
  const STATUS_TIMEOUT_MS = 4000;
  /** How long a message of success stays. Any other outcome stays until the next command. */
  const DONE_MS = 8000;
  const PAGE_ROWS = 50;
  const SHORT_KEY_DIGITS = 12;

  /**
   * @template {Element} T
   * @param {string} selector
   * @param {new () => T} kind
   */
  function find(selector, kind) {
    const found = document.querySelector(selector);
    if (!(found instanceof kind)) throw new Error(`the page has no ${selector}`);
    return found;
  }

  /** @param {string} selector */
  const element = (selector) => find(selector, HTMLElement);
  const dialog = find("dialog", HTMLDialogElement);
  const command = find("[name=command]", HTMLSelectElement);
  const seconds = find("[name=seconds]", HTMLSelectElement);
  const level = find("[name=level]", HTMLSelectElement);
  const shorten = find("[name=shorten]", HTMLInputElement);

  /**
   * Every node is made here, so whatever a player typed is only ever text.
   * @param {string} tag
   * @param {Cell[]} children
   */
  function make(tag, children, className = "") {
    const node = document.createElement(tag);
    node.className = className;
    node.append(...children.map((child) => (child instanceof Node ? child : String(child))));
    return node;
  }

  /** @param {Cell} value @param {unknown} isAlarming */
  const highlighted = (value, isAlarming) => make("span", [value], isAlarming ? "alarm" : "");
  /** @param {number} time */
  const formatTime = (time) => new Date(time).toLocaleString([], { dateStyle: "short", timeStyle: "medium" });
  /** @param {number} time */
  const timeElement = (time) => make("time", [formatTime(time)]);
  /** @param {unknown} error */
  const errorMessage = (error) => (error instanceof Error ? error.message : String(error));

  /** @param {Penalty} it */
  function penalty(it) {
    if (!it) return "";
    return `until ${it.until === null ? "lifted" : formatTime(it.until)}${it.reason ? `: ${it.reason}` : ""}`;
  }

  /** @param {string} label @param {Record<string, string>} data */
  function button(label, data) {
    const node = make("button", [label]);
    Object.assign(node.dataset, data);
    return node;
  }

  /**
   * A name that is not registered to its key, such as a guest's, may be someone else's by now. So
   * it is shown with the key.
   * @param {Person} it
   */
  function displayName({ key, name, known_as }) {
    const short = key.slice(0, SHORT_KEY_DIGITS);
    return name || (known_as ? `${known_as} (${short})` : short);
  }

  /** @param {Person} it */
  const person = (it) => (it.key ? button(displayName(it), { key: it.key }) : "");

  /**
   * Replaces only the cells that have changed, so that focus, a selection and a click survive.
   * @param {Element} old
   * @param {Element} fresh
   */
  function patchChanged(old, fresh) {
    if (old.isEqualNode(fresh)) return;
    const parts = [...fresh.children];
    if (old instanceof HTMLTableCellElement || old.children.length !== parts.length) {
      old.replaceWith(fresh);
    } else {
      parts.forEach((each, at) => patchChanged(old.children[at], each));
    }
  }

  /** @param {string} id @param {string} none @param {string[]} heads @param {Cell[][]} rows */
  function showTable(id, none, heads, rows) {
    /** @param {string} tag @param {Cell[]} cells */
    const line = (tag, cells) => make("tr", cells.map((cell) => make(tag, [cell])));
    const lines = rows.length
      ? [line("th", heads), ...rows.map((row) => line("td", row))]
      : [make("tr", [make("td", [none], "none")])];
    patchChanged(element(`#${id}`), Object.assign(make("table", lines), { id }));
  }

  /** @param {string} id @param {Record<string, Cell>} facts */
  function showFacts(id, facts) {
    const pairs = Object.entries(facts).map(([name, value]) => make("div", [make("dt", [name]), make("dd", [value])]));
    const list = element(`#${id}`);
    const isSame = pairs.length === list.children.length && pairs.every((it, at) => it.isEqualNode(list.children[at]));
    if (!isSame) list.replaceChildren(...pairs);
  }

  /** An answer other than a success. */
  class ApiError extends Error {
    /** @param {number} status @param {string} message */
    constructor(status, message) {
      super(message);
      this.status = status;
    }
  }

  /** All that the page holds for whoever is signed in. Signing out replaces it. */
  const newSession = () => ({
    ended: new AbortController(),
    /** @type {Player[]} */
    connected: [],
    /** @type {Standing[] | null} Null while they cannot be read. */
    standings: null,
    /** @type {{ key: string, name: string, isRead: boolean, wasRefused: boolean } | null} Whoever the dialog is about. */
    subject: null,
    /** @type {Map<string, string>} Why each view's last request failed. */
    errors: new Map(),
    /** @type {Map<string, symbol>} Each view's request that is under way. Only its answer is shown. */
    pending: new Map(),
    /** @type {Record<string, { before: string[], last: string }>} The row before each page turned, and the last one shown. */
    pages: { audit: { before: [], last: "" }, results: { before: [], last: "" } },
  });
  let session = newSession();

  /**
   * @param {string} path
   * @param {object} [body] makes it a command, signed with the moderator's name
   */
  async function callApi(path, body) {
    const { signal } = session.ended;
    const response = await fetch(`api/${path}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${sessionStorage.getItem("token")}` },
      body: body && JSON.stringify({ ...body, by: sessionStorage.getItem("by") ?? "" }),
      signal: AbortSignal.any([signal, AbortSignal.timeout(path === "server" ? STATUS_TIMEOUT_MS : TIMEOUT_MS)]),
    }).catch(() => null);
    // A proxy in front of a server that is down answers with a page of its own.
    const answer = await response?.json().catch(() => null);
    signal.throwIfAborted();
    if (!response || !answer) {
      throw new Error(`the server is not answering${body ? "; the audit log will show whether this was done" : ""}`);
    }
    if (response.status === 401 || response.status === 403) {
      signOut();
      showOutcome("alarm", answer.error);
    }
    if (!response.ok) throw new ApiError(response.status, answer.error);
    return answer;
  }

  /**
   * Takes one page from a list that was asked for with one extra row, and updates the paging buttons.
   * @template {{ id: string }} Row
   * @param {string} view
   * @param {Row[]} rows
   */
  function paged(view, rows) {
    const [pages, shown] = [session.pages[view], rows.slice(0, PAGE_ROWS)];
    const [isFirst, isLast] = [pages.before.length === 0, rows.length <= PAGE_ROWS];
    pages.last = shown.at(-1)?.id ?? "";
    find(`[data-newer=${view}]`, HTMLButtonElement).disabled = isFirst;
    find(`[data-older=${view}]`, HTMLButtonElement).disabled = isLast;
    element(`#${view}-pages span`).textContent = `Page ${pages.before.length + 1}`;
    element(`#${view}-pages`).hidden = isFirst && isLast;
    return shown;
  }

  /** @type {Record<string, (answer: any) => void>} How to show the answer from each path. */
  const views = {
    server(it) {
      const late = `${((100 * it.late_ticks) / Math.max(1, it.ticks)).toFixed(1)}%`;
      showFacts("facts", {
        Server: it.name,
        Status: highlighted(it.status, it.status !== "ok"),
        Database: highlighted(it.storage_damaged ? "damaged" : it.storage, it.storage_damaged || it.storage !== "up"),
        Playbook: it.playbook.slice(0, 12),
        Connections: it.connections,
        Matches: it.matches,
        "Late ticks": late,
      });
    },
    /** @param {{ players: Player[] }} answer */
    players({ players }) {
      session.connected = players.toSorted((a, b) => b.flags - a.flags || a.name.localeCompare(b.name));
      const rows = session.connected.map((it) => {
        /** @param {"reported" | "received_by_then" | "throttled"} count */
        const total = (count) => it.channels.reduce((sum, channel) => sum + channel[count], 0);
        const power = `${it.guest ? "guest" : it.level}${it.muted ? ", muted" : ""}`;
        return [
          ...[person(it), power, it.room ?? "", it.address],
          ...[highlighted(total("reported"), it.report_disagrees), total("received_by_then")],
          ...[highlighted(total("throttled"), total("throttled")), it.refusals, it.drift_warnings],
          highlighted(it.flags, it.flags),
        ];
      });
      const counts = ["Reported", "Received by then", "Throttled", "Refusals", "Drift warnings", "Flags"];
      showTable("players", "Nobody is connected.", ["Name", "Level", "Room", "Address", ...counts], rows);
    },
    /** @param {{ rooms: Room[] }} answer */
    rooms({ rooms }) {
      const rows = rooms.map((it) => [
        ...[it.id, it.name, it.phase, `${it.players}/${it.capacity}`, it.score?.join("–") ?? ""],
        button("Close", { room: String(it.id) }),
      ]);
      showTable("rooms", "There are no rooms.", ["Room", "Name", "Phase", "Players", "Score", ""], rows);
    },
    /** @param {{ chat: ChatMessage[] }} answer */
    chat({ chat }) {
      const rows = chat.map((it) => [timeElement(it.time), it.room + (it.team_only ? " team" : ""), person(it), it.text]);
      showTable("chat", "Nobody has spoken.", ["Time", "Room", "Name", "Said"], rows);
    },
    /** @param {{ standings: Standing[] }} answer */
    standings({ standings }) {
      session.standings = standings;
      const rows = standings.map((it) => [
        ...[person(it), it.level, penalty(it.ban), penalty(it.mute)],
        it.pending ? make("span", ["not stored yet"], "waiting") : "",
      ]);
      showTable("standings", "Nobody has any.", ["Name", "Level", "Banned", "Muted", ""], rows);
    },
    /** @param {{ results: MatchResult[] }} answer */
    results({ results }) {
      const score = (/** @type {MatchResult} */ it) =>
        it.score.join("–") + (it.shoot_out ? `, ${it.shoot_out.join("–")} on penalties` : "") + (it.abandoned ? " abandoned" : "");
      const rows = paged("results", results).map((it) => [timeElement(it.time), it.room, score(it)]);
      showTable("results", "No match has ended.", ["Ended", "Room", "Score"], rows);
    },
    /** @param {{ audit: AuditEntry[] }} answer */
    audit({ audit }) {
      const rows = paged("audit", audit).map((it) => [
        timeElement(it.time),
        person({ key: it.actor, name: it.actor_name }) || `[operator] ${it.actor_name}`,
        highlighted(it.action + (it.allowed ? "" : " (refused)"), !it.allowed),
        person({ key: it.target, name: it.target_name }),
        it.detail,
      ]);
      showTable("audit", "The audit log is empty.", ["Time", "By", "Command", "Player", "Detail"], rows);
    },
  };

  /** @param {string} view */
  function pathOf(view) {
    if (!(view in session.pages)) return view;
    const before = session.pages[view].before.at(-1);
    return `${view}?${new URLSearchParams({ limit: String(PAGE_ROWS + 1), ...(before && { before }) })}`;
  }

  /** @param {string} view */
  async function load(view) {
    if (!sessionStorage.getItem("token")) return;
    const request = Symbol();
    session.pending.set(view, request);
    const [outcome] = await Promise.allSettled([callApi(pathOf(view))]);
    if (session.pending.get(view) !== request) return;
    session.pending.delete(view);
    if (outcome.status === "fulfilled") {
      views[view](outcome.value);
      session.errors.delete(view);
    } else if (outcome.reason.status === 404 && session.pages[view]?.before.pop()) {
      // The row that this page came after has been dropped from the log.
      return load(view);
    } else {
      session.errors.set(view, errorMessage(outcome.reason));
      if (view === "server") showFacts("facts", { Status: highlighted("not answering", true) });
      if (view === "standings") session.standings = null;
    }
    showErrors();
    showSubject();
  }

  function showErrors() {
    const { errors } = session;
    const [first = ""] = errors.values();
    const text = errors.get("server") ?? first;
    if (element("#trouble").textContent !== text) element("#trouble").textContent = text;
    for (const view of Object.keys(views)) {
      const isStale = errors.has(view) || errors.has("server");
      document.querySelector(`#${view}`)?.parentElement?.classList.toggle("stale", isStale);
    }
  }

  const refresh = () => Object.keys(views).forEach(load);

  /** Skips any view whose request is still pending, so that a slow one does not delay the others. */
  function poll() {
    if (document.hidden) return;
    for (const view of Object.keys(views)) if (!session.pending.has(view)) load(view);
  }

  /** @param {string} view @param {boolean} isOlder */
  async function turnPage(view, isOlder) {
    const { before, last } = session.pages[view];
    if (!isOlder) before.pop();
    else if (before.at(-1) !== last) before.push(last);
    await load(view);
    element(`#${view}`).parentElement?.scrollTo(0, 0);
  }

  let outcomeTimer = 0;

  /** @param {"done" | "waiting" | "alarm" | ""} className @param {string} textContent */
  function showOutcome(className, textContent) {
    Object.assign(element("#outcome"), { className, textContent });
    clearTimeout(outcomeTimer);
    if (className === "done") outcomeTimer = setTimeout(() => showOutcome("", ""), DONE_MS);
  }

  /** @param {boolean} isIn */
  function showSignedIn(isIn) {
    for (const selector of ["main", "#facts", "#sign-out"]) element(selector).hidden = !isIn;
    element("#sign-in").hidden = isIn;
  }

  function signOut() {
    session.ended.abort();
    session = newSession();
    for (const item of ["token", "by"]) sessionStorage.removeItem(item);
    dialog.close();
    const filled = "table, dl, nav span, #subject, #subject-key, #last-refusal, #shorten span, #refusal";
    for (const node of document.querySelectorAll(filled)) node.replaceChildren();
    for (const form of document.forms) form.reset();
    showErrors();
    showOutcome("", "");
    showSignedIn(false);
  }

  async function signIn() {
    await load("server");
    showSignedIn(Boolean(sessionStorage.getItem("token")));
    poll();
  }

  /** @param {string} key @param {string} name */
  async function openDialog(key, name) {
    const subject = { key, name, isRead: false, wasRefused: false };
    session.subject = subject;
    find("#order", HTMLFormElement).reset();
    element("#subject").textContent = name;
    element("#subject-key").textContent = key;
    element("#refusal").textContent = "";
    showSubject();
    dialog.showModal();
    // The last poll may be from before another moderator's order.
    await load("standings");
    subject.isRead = true;
    if (session.subject !== subject) return;
    level.value ||= standingOfSubject()?.level ?? "";
    showSubject();
  }

  /**
   * @param {string} player a name or a key, or anything that a table calls someone
   * @returns {Promise<Person>}
   */
  async function lookUp(player) {
    try {
      return await callApi(`player?${new URLSearchParams({ player })}`);
    } catch (error) {
      if (!(error instanceof ApiError) || ![404, 503].includes(error.status)) throw error;
      // The server knows no guest by name once they have left. In an outage it cannot say whose a
      // name is, so only a key will do.
      const typed = player.toLowerCase();
      const shown = [...(session.standings ?? []), ...session.connected].filter((it) => {
        const labels = error.status === 404 ? [it.known_as, displayName(it)] : [it.key, it.key.slice(0, SHORT_KEY_DIGITS)];
        return labels.some((each) => each?.toLowerCase() === typed);
      });
      if (new Set(shown.map((it) => it.key)).size === 1) return shown[0];
      if (/^[0-9a-f]{64}$/.test(typed)) return { key: typed, name: "" };
      throw error;
    }
  }

  /** Null unless it is known. */
  function standingOfSubject() {
    const { subject, standings } = session;
    if (!subject?.isRead || !standings) return null;
    return standings.find((it) => it.key === subject.key) ?? { level: "player", ban: null, mute: null };
  }

  function showSubject() {
    const { subject, connected } = session;
    if (!subject) return;
    const standing = standingOfSubject();
    const unknown = subject.isRead ? "unknown" : "…";
    /** @param {Penalty | undefined} it */
    const inForce = (it) => (standing ? highlighted(penalty(it ?? null) || "no", it) : unknown);
    showFacts("standing", { Level: standing?.level ?? unknown, Banned: inForce(standing?.ban), Muted: inForce(standing?.mute) });

    const here = connected.find((it) => it.key === subject.key);
    const used = here?.channels.filter((it) => it.reported + it.received + it.throttled > 0) ?? [];
    const rows = used.map((it) => [it.channel, it.reported, it.received_by_then, it.received, highlighted(it.throttled, it.throttled)]);
    const none = here ? "No counts yet." : "Not connected to this server.";
    showTable("channels", none, ["Channel", "Reported", "Received by then", "Received now", "Throttled"], rows);
    element("#last-refusal").textContent = here?.last_refusal ? `Last refusal: ${here.last_refusal}` : "";

    const kind = command.value === "ban" || command.value === "mute" ? command.value : null;
    const old = kind && standing?.[kind];
    const end = seconds.value ? Date.now() + 1000 * Number(seconds.value) : Infinity;
    // The server goes by its own clock, which may not agree with this one.
    const isShorter = Boolean(old && (subject.wasRefused || end < (old.until ?? Infinity)));
    element("#term").hidden = !kind;
    element("#grade").hidden = command.value !== "level";
    level.required = command.value === "level";
    element("#shorten").hidden = !isShorter;
    element("#shorten span").textContent = old ? `Shorten the ${kind} that lasts ${penalty({ until: old.until })}` : "";
    shorten.checked &&= isShorter;
  }

  /** @param {string} done @param {string} path @param {object} body */
  async function send(done, path, body) {
    const { stored, kept, rejected } = await callApi(path, body).finally(refresh);
    if (stored) showOutcome("done", done);
    else if (rejected) showOutcome("alarm", `${done} But the database refuses to store it; the server's log says why.`);
    else if (!kept) showOutcome("alarm", `${done} But it is on no disk yet, and is lost if the server stops now.`);
    else showOutcome("waiting", `${done} It will be stored when the database is back.`);
  }

  /**
   * Does what the moderator asked for, unless `control` is still busy with the last thing.
   * @param {HTMLElement} control
   * @param {() => Promise<void>} action
   */
  async function attempt(control, action) {
    if (control.ariaBusy) return;
    const [startedIn, { subject }] = [session, session];
    control.ariaBusy = "true";
    showOutcome("", "");
    element("#refusal").textContent = "";
    try {
      await action();
    } catch (error) {
      if (session !== startedIn) return;
      if (subject && session.subject === subject) {
        subject.wasRefused = error instanceof ApiError && error.status === 409;
        showSubject();
        element("#refusal").textContent = errorMessage(error);
        element("#refusal").scrollIntoView({ block: "nearest" });
      } else {
        showOutcome("alarm", subject ? `${subject.name}: ${errorMessage(error)}` : errorMessage(error));
      }
    } finally {
      control.ariaBusy = null;
    }
  }

  /** @param {string} id @param {(fields: Record<string, string>, form: HTMLFormElement) => Promise<void>} act */
  function onSubmit(id, act) {
    const form = find(`#${id}`, HTMLFormElement);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const fields = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
      attempt(form, () => act(Object.fromEntries(fields), form));
    });
  }

  onSubmit("sign-in", ({ token, by }, form) => {
    sessionStorage.setItem("token", token.replace(/[^!-~]/g, ""));
    sessionStorage.setItem("by", by);
    form.reset();
    return signIn();
  });
  onSubmit("look-up", async ({ player }, form) => {
    const found = await lookUp(player);
    form.reset();
    openDialog(found.key, displayName(found));
  });
  onSubmit("announce", async ({ text }, form) => {
    await send("Announced.", "announce", { text });
    form.reset();
  });
  onSubmit("order", async ({ reason }) => {
    const { subject } = session;
    await send(`${command.selectedOptions[0].text}: done, for ${subject?.name}.`, "orders", {
      player: subject?.key,
      command: command.value,
      seconds: element("#term").hidden || !seconds.value ? null : Number(seconds.value),
      level: element("#grade").hidden ? null : level.value,
      shorten: shorten.checked,
      reason,
    });
    if (session.subject === subject) dialog.close();
  });
  // The second click of a double click is ignored, since it would land on
  // whatever the first had brought under the pointer.
  document.addEventListener(
    "click",
    (event) => {
      if (event.detail < 2 || !(event.target instanceof HTMLButtonElement) || event.target.closest("nav")) return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
  element("main").addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    const { key, room, older, newer } = target.dataset;
    const turned = older ?? newer;
    if (key) {
      openDialog(key, target.textContent ?? "");
    } else if (turned) {
      turnPage(turned, Boolean(older));
    } else if (room && confirm(`Close room ${room}, and end its match?`)) {
      attempt(target, () => send(`Room ${room} is closed.`, "close-room", { room: Number(room) }));
    }
  });
  for (const field of [command, seconds]) {
    field.addEventListener("change", () => {
      shorten.checked = false;
      if (session.subject) session.subject.wasRefused = false;
      showSubject();
    });
  }
  dialog.addEventListener("close", () => {
    if (!dialog.open) session.subject = null;
  });
  element("#cancel").addEventListener("click", () => dialog.close());
  element("#sign-out").addEventListener("click", signOut);
  document.addEventListener("visibilitychange", poll);
  setInterval(poll, REFRESH_MS);
  signIn();
})();
