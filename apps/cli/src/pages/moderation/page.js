// The moderation page: it polls the server's API, and sends it a moderator's commands.
(() => {
  "use strict";

  /** @typedef {{ key: string, name: string, level?: string }} Person */
  /** @typedef {{ channel: string, reported: number, received_by_then: number, received: number, throttled: number }} Channel */
  /**
   * @typedef {Person & { guest: boolean, muted: boolean, address: string, room: number | null,
   *   channels: Channel[], report_disagrees: boolean, refusals: number, last_refusal: string | null,
   *   drift_warnings: number, flags: number }} Player
   */
  /** @typedef {{ until: number | null, reason?: string } | null} Penalty */
  /** @typedef {Person & { ban: Penalty, mute: Penalty }} Standing */
  /**
   * @typedef {{ id: number, name: string, phase: string, players: number, capacity: number,
   *   score: number[] | null }} Room
   */
  /** @typedef {Person & { time: number, room: number, team_only: boolean, text: string }} Said */
  /**
   * @typedef {{ time: number, actor: string, actor_name: string, action: string, target: string,
   *   target_name: string, detail: string, allowed: boolean }} Entry
   */
  /** @typedef {{ time: number, room: string, score: number[], abandoned: boolean }} Result */
  /** @typedef {string | number | Node} Cell */

  const REFRESH_MS = 2000;
  const TIMEOUT_MS = 15000;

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
  const part = (selector) => find(selector, HTMLElement);
  const dialog = find("dialog", HTMLDialogElement);
  const command = find("[name=command]", HTMLSelectElement);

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
  const marked = (value, isAlarming) => make("span", [value], isAlarming ? "alarm" : "");
  /** @param {number} time */
  const dated = (time) => new Date(time).toLocaleString([], { dateStyle: "short", timeStyle: "medium" });
  /** @param {number} time */
  const when = (time) => make("time", [dated(time)]);
  /** @param {unknown} error */
  const why = (error) => (error instanceof Error ? error.message : String(error));

  /** @param {Penalty} it */
  function penalty(it) {
    if (!it) return "";
    return `until ${it.until === null ? "lifted" : dated(it.until)}${it.reason ? `: ${it.reason}` : ""}`;
  }

  /** @param {string} label @param {Record<string, string>} data */
  function button(label, data) {
    const node = make("button", [label]);
    Object.assign(node.dataset, data);
    return node;
  }

  /** @param {Person} it */
  const person = ({ key, name }) => (key ? button(name || key.slice(0, 12), { key }) : "");

  /**
   * Replaces only the cells that have changed, so that focus, a selection and a click survive.
   * @param {Element} old
   * @param {Element} fresh
   */
  function mend(old, fresh) {
    if (old.isEqualNode(fresh)) return;
    const parts = [...fresh.children];
    if (old instanceof HTMLTableCellElement || old.children.length !== parts.length) {
      old.replaceWith(fresh);
    } else {
      parts.forEach((each, at) => mend(old.children[at], each));
    }
  }

  /** @param {string} id @param {string} none @param {string[]} heads @param {Cell[][]} rows */
  function fill(id, none, heads, rows) {
    /** @param {string} tag @param {Cell[]} cells */
    const line = (tag, cells) => make("tr", cells.map((cell) => make(tag, [cell])));
    const lines = rows.length
      ? [line("th", heads), ...rows.map((row) => line("td", row))]
      : [make("tr", [make("td", [none], "none")])];
    mend(part(`#${id}`), Object.assign(make("table", lines), { id }));
  }

  /**
   * @param {string} path
   * @param {object} [body] makes it a command, signed with the moderator's name
   */
  async function call(path, body) {
    const response = await fetch(`api/${path}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${sessionStorage.getItem("token")}` },
      body: body && JSON.stringify({ ...body, by: sessionStorage.getItem("by") ?? "" }),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(() => Promise.reject(new Error("the server is not answering")));
    const answer = await response.json();
    if (response.status === 401 || response.status === 403) signOut();
    if (!response.ok) throw new Error(answer.error);
    return answer;
  }

  /** @type {Player[]} */
  let connected = [];
  /** @type {Person | null} Whoever the dialog is about. */
  let subject = null;

  /** @type {Record<string, (answer: any) => void>} How to show the answer from each path. */
  const views = {
    server(it) {
      const late = `${((100 * it.late_ticks) / Math.max(1, it.ticks)).toFixed(1)}%`;
      const facts = {
        Server: it.name,
        Status: marked(it.status, it.status !== "ok"),
        Database: marked(it.storage, it.storage !== "up"),
        Playbook: it.playbook.slice(0, 12),
        Connections: it.connections,
        Matches: it.matches,
        "Late ticks": late,
      };
      const pairs = Object.entries(facts).map(([name, value]) =>
        make("div", [make("dt", [name]), make("dd", [value])]),
      );
      part("#facts").replaceChildren(...pairs);
    },
    /** @param {{ players: Player[] }} answer */
    players({ players }) {
      connected = players.toSorted((a, b) => b.flags - a.flags || a.name.localeCompare(b.name));
      const rows = connected.map((it) => {
        /** @param {"reported" | "received_by_then" | "throttled"} count */
        const total = (count) => it.channels.reduce((sum, channel) => sum + channel[count], 0);
        const level = `${it.guest ? "guest" : it.level}${it.muted ? ", muted" : ""}`;
        return [
          ...[person(it), level, it.room ?? "", it.address],
          ...[marked(total("reported"), it.report_disagrees), total("received_by_then")],
          ...[marked(total("throttled"), total("throttled")), it.refusals, it.drift_warnings],
          marked(it.flags, it.flags),
        ];
      });
      const counts = ["Reported", "Received by then", "Throttled", "Refusals", "Drift warnings", "Flags"];
      fill("players", "Nobody is connected.", ["Name", "Level", "Room", "Address", ...counts], rows);
      showChannels();
    },
    /** @param {{ rooms: Room[] }} answer */
    rooms({ rooms }) {
      const rows = rooms.map((it) => [
        ...[it.id, it.name, it.phase, `${it.players}/${it.capacity}`, it.score?.join("–") ?? ""],
        button("Close", { room: String(it.id) }),
      ]);
      fill("rooms", "There are no rooms.", ["Room", "Name", "Phase", "Players", "Score", ""], rows);
    },
    /** @param {{ chat: Said[] }} answer */
    chat({ chat }) {
      const rows = chat.map((it) => [when(it.time), it.room + (it.team_only ? " team" : ""), person(it), it.text]);
      fill("chat", "Nobody has spoken.", ["Time", "Room", "Name", "Said"], rows);
    },
    /** @param {{ standings: Standing[] }} answer */
    standings({ standings }) {
      const rows = standings.map((it) => [person(it), it.level ?? "", penalty(it.ban), penalty(it.mute)]);
      fill("standings", "Nobody has any.", ["Name", "Level", "Banned", "Muted"], rows);
    },
    /** @param {{ results: Result[] }} answer */
    results({ results }) {
      const rows = results.map((it) => [when(it.time), it.room, it.score.join("–") + (it.abandoned ? " abandoned" : "")]);
      fill("results", "No match has ended.", ["Ended", "Room", "Score"], rows);
    },
    /** @param {{ audit: Entry[] }} answer */
    audit({ audit }) {
      const rows = audit.map((it) => [
        when(it.time),
        person({ key: it.actor, name: it.actor_name }) || `[operator] ${it.actor_name}`,
        marked(it.action + (it.allowed ? "" : " (refused)"), !it.allowed),
        person({ key: it.target, name: it.target_name }),
        it.detail,
      ]);
      fill("audit", "The audit log is empty.", ["Time", "By", "Command", "Player", "Detail"], rows);
    },
  };

  function showChannels() {
    const here = connected.find((it) => it.key === subject?.key);
    const used = here?.channels.filter((it) => it.reported + it.received + it.throttled > 0) ?? [];
    const rows = used.map((it) => [it.channel, it.reported, it.received_by_then, it.received, marked(it.throttled, it.throttled)]);
    const none = here ? "No counts yet." : "Not connected to this server.";
    fill("channels", none, ["Channel", "Reported", "Received by then", "Received now", "Throttled"], rows);
    part("#last-refusal").textContent = here?.last_refusal ? `Last refusal: ${here.last_refusal}` : "";
  }

  /** @type {Map<string, string>} Why each path's last request failed. */
  const troubles = new Map();
  /** @type {Set<string>} Paths that are being asked for. A slow one does not hold the others up. */
  const asking = new Set();

  /** @param {string} path */
  async function load(path) {
    if (asking.has(path) || !sessionStorage.getItem("token")) return;
    asking.add(path);
    try {
      views[path](await call(path));
      troubles.delete(path);
    } catch (error) {
      troubles.set(path, why(error));
    }
    asking.delete(path);
    const [first = ""] = troubles.values();
    Object.assign(part("#trouble"), { textContent: first, hidden: !first });
  }

  const refresh = () => Promise.all(Object.keys(views).map(load));

  /** @param {boolean} isIn */
  function present(isIn) {
    for (const selector of ["main", "#facts", "#sign-out"]) part(selector).hidden = !isIn;
    part("#sign-in").hidden = isIn;
  }

  function signOut() {
    sessionStorage.removeItem("token");
    dialog.close();
    present(false);
  }

  async function signIn() {
    troubles.clear();
    await load("server");
    present(Boolean(sessionStorage.getItem("token")));
    await refresh();
  }

  /** @param {Person} who */
  function openDialog(who) {
    subject = who;
    find("#order", HTMLFormElement).reset();
    const level = who.level ?? connected.find((it) => it.key === who.key)?.level;
    find("[name=level]", HTMLSelectElement).value = level ?? "player";
    part("#subject").textContent = who.name || "A key that holds no name";
    part("#subject-key").textContent = who.key;
    part("#refusal").textContent = "";
    showChannels();
    showFields();
    dialog.showModal();
  }

  function showFields() {
    part("#term").hidden = !["ban", "mute"].includes(command.value);
    part("#grade").hidden = command.value !== "level";
  }

  /** @param {string} done @param {string} path @param {object} body */
  async function send(done, path, body) {
    const { stored } = await call(path, body);
    const caveat = stored ? "" : " It will be stored when the database is back.";
    Object.assign(part("#outcome"), { textContent: done + caveat, className: "" });
    refresh();
  }

  /** @param {unknown} error */
  const complain = (error) => Object.assign(part("#outcome"), { textContent: why(error), className: "alarm" });

  /** @param {string} id @param {(fields: Record<string, string>) => Promise<void>} act */
  function onSubmit(id, act) {
    const form = find(`#${id}`, HTMLFormElement);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const fields = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
      act(Object.fromEntries(fields)).then(
        () => form.reset(),
        (error) => (dialog.open ? (part("#refusal").textContent = why(error)) : complain(error)),
      );
    });
  }

  onSubmit("sign-in", ({ token, by }) => {
    sessionStorage.setItem("token", token.replace(/[^!-~]/g, ""));
    sessionStorage.setItem("by", by);
    return signIn();
  });
  onSubmit("look-up", async ({ player }) => openDialog(await call(`player?${new URLSearchParams({ player })}`)));
  onSubmit("announce", ({ text }) => send("Announced.", "announce", { text }));
  onSubmit("order", async ({ seconds, level, reason }) => {
    await send(`${command.selectedOptions[0].text}: done, for ${part("#subject").textContent}.`, "orders", {
      player: subject?.key,
      command: command.value,
      seconds: part("#term").hidden || !seconds ? null : Number(seconds),
      level: part("#grade").hidden ? null : level,
      reason,
    });
    dialog.close();
  });
  part("main").addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    const { key, room } = target.dataset;
    if (key) {
      openDialog({ key, name: target.textContent ?? "" });
    } else if (room && confirm(`Close room ${room}, and end its match?`)) {
      send(`Room ${room} is closed.`, "close-room", { room: Number(room) }).catch(complain);
    }
  });
  command.addEventListener("change", showFields);
  part("#cancel").addEventListener("click", () => dialog.close());
  part("#sign-out").addEventListener("click", signOut);
  setInterval(() => document.hidden || refresh(), REFRESH_MS);
  signIn();
})();
