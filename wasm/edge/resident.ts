// One object's half of the protocol in wire/wire.go: loading, storing and alarms.

import { dispatch, placeOf, type Subject } from "./engine.ts";
import { type Outcome, toOutcome } from "./http.ts";
import { type Env, type Settings, settingsOf } from "./settings.ts";
import { type Action, Do, type Event, On, pack } from "./wire.ts";

const PUT = "INSERT OR REPLACE INTO chunks VALUES (?, ?)";
const DELETE = "DELETE FROM chunks WHERE place >= ? AND place < ?";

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
    storage.sql.exec("CREATE TABLE IF NOT EXISTS chunks (place INTEGER PRIMARY KEY, data BLOB)");
    state.blockConcurrencyWhile(async () => {
      this.#alarm = (await storage.getAlarm()) ?? Infinity;
    });
  }

  abstract fetch(request: Request): Promise<Response>;

  /** Runs when the object is about to be loaded, and returns the states of its connections. */
  protected abstract reopening(): Uint8Array[];

  /** Carries out an action, once the rows of its event are committed. */
  protected abstract act(action: Action): void;

  /** Is `send` for news that an object which is not in memory has no need of. */
  protected mention(event: Event): void {
    if (this.#current) this.send(event);
  }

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
    const actions = dispatch(this.settings, { kind: On.Open, body: pack(this.reopening()) }, this.#subject);
    this.#current = true;
    this.#carryOut(actions);
  }

  #carryOut(first: Action[]): Outcome | undefined {
    let outcome: Outcome | undefined;
    for (const action of first.some(isStoring) ? this.#commit(first) : first) {
      if (action.kind === Do.ReplyText || (action.kind === Do.Reply && action.id === 0)) outcome = toOutcome(action);
      else if (action.kind === Do.Wake) this.#wakeBy(action.number);
      else this.act(action);
    }
    return outcome;
  }

  /**
   * Stores the rows of an event, and of those that continue it, and returns the other actions.
   * The runtime holds back every reply and message until what is written here is durable.
   */
  #commit(first: Action[]): Action[] {
    const { sql } = this.#subject;
    const others: Action[] = [];
    const write = () => {
      for (let actions = first; ; actions = dispatch(this.settings, { kind: On.Continue }, this.#subject)) {
        for (const action of actions) {
          const { kind, id, number, body } = action;
          if (kind === Do.Put) sql.exec(PUT, placeOf(id, number), body);
          else if (kind === Do.Delete) sql.exec(DELETE, placeOf(id, number), placeOf(id + 1));
          else if (kind !== Do.Again) others.push(action);
        }
        if (!actions.some(({ kind }) => kind === Do.Again)) return;
      }
    };
    const isOneStatement = first.filter(isStoring).length === 1 && first.every(({ kind }) => kind !== Do.Again);
    this.#current = false;
    if (isOneStatement) write();
    else this.state.storage.transactionSync(write);
    this.#current = true;
    return others;
  }

  #wakeBy(time: number): void {
    if (time >= this.#alarm) return;
    this.#alarm = time;
    this.state.storage.setAlarm(time);
  }
}

const isStoring = ({ kind }: Action) => kind === Do.Put || kind === Do.Delete || kind === Do.Again;
