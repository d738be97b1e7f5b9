// One object's half of the protocol in wire/wire.go: loading, storing and alarms.

import { dispatch, type Subject } from "./engine.ts";
import type { Outcome } from "./http.ts";
import { type Env, type Settings, settingsOf } from "./settings.ts";
import { type Action, Do, type Event, On, pack } from "./wire.ts";

export abstract class Resident {
  protected readonly settings: Settings;
  readonly #subject: Subject;
  /** Whether Go's copy of this object may be used, if it still has one. */
  #current = false;
  #alarm = Infinity;

  constructor(
    protected readonly state: DurableObjectState,
    protected readonly env: Env,
    index: number,
  ) {
    const { storage } = state;
    this.settings = settingsOf(env);
    this.#subject = { index, sql: storage.sql };
    storage.sql.exec(
      "CREATE TABLE IF NOT EXISTS chunks (file INTEGER, offset INTEGER, data BLOB, PRIMARY KEY (file, offset)) WITHOUT ROWID",
    );
    state.blockConcurrencyWhile(async () => {
      this.#alarm = (await storage.getAlarm()) ?? Infinity;
    });
  }

  abstract fetch(request: Request): Promise<Response>;

  /** Runs when the object is about to be loaded, and returns the states of its connections. */
  protected abstract reopening(): Uint8Array[];

  /** Carries out an action, once the rows of its event are committed. */
  protected abstract act(action: Action): void;

  /** Returns the reply to the event, if it has one. If it throws, nothing of the event was stored. */
  send(event: Event): Outcome {
    if (!this.#current) this.#open();
    let actions = dispatch(this.settings, event, this.#subject);
    if (actions[0]?.kind === Do.Unloaded) {
      this.#open();
      actions = dispatch(this.settings, event, this.#subject);
    }
    return this.#carryOut(actions) as Outcome;
  }

  alarm(): void {
    this.#alarm = 0; // loading asks for the alarm that is ringing now
    try {
      this.send({ kind: On.Continue });
    } finally {
      this.#alarm = Infinity;
    }
    this.send({ kind: On.Alarm });
  }

  #open(): void {
    this.#carryOut(dispatch(this.settings, { kind: On.Open, body: pack(this.reopening()) }, this.#subject));
  }

  #carryOut(actions: Action[]): Outcome | undefined {
    let outcome: Outcome | undefined;
    for (let again = true; again; ) {
      again = false;
      this.#commit(actions);
      for (const action of actions) {
        if (action.kind === Do.Reply && action.id === 0) outcome = { status: action.number, body: action.body };
        else if (action.kind === Do.Again) again = true;
        else if (action.kind === Do.Wake) this.#wakeBy(action.number);
        else if (!isRow(action)) this.act(action);
      }
      if (again) actions = dispatch(this.settings, { kind: On.Continue }, this.#subject);
    }
    return outcome;
  }

  /** The runtime holds back every reply and message until what is written here is durable. */
  #commit(actions: Action[]): void {
    const { sql } = this.#subject;
    const rows = actions.filter(isRow);
    const write = () => {
      for (const { kind, id, number, body } of rows) {
        if (kind === Do.Put) sql.exec("INSERT OR REPLACE INTO chunks VALUES (?, ?, ?)", id, number, body);
        else sql.exec("DELETE FROM chunks WHERE file = ? AND offset >= ?", id, number);
      }
    };
    this.#current = false;
    if (rows.length > 1) this.state.storage.transactionSync(write);
    else write();
    this.#current = true;
  }

  #wakeBy(time: number): void {
    if (time >= this.#alarm) return;
    this.#alarm = time;
    this.state.storage.setAlarm(time);
  }
}

const isRow = ({ kind }: Action) => kind === Do.Put || kind === Do.Delete;
