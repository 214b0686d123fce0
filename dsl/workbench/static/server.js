// Requests to the server. Its token is in the address, after the `#`, which browsers never send.

export async function ask(action, body = {}) {
  try {
    const response = await fetch(`/api/${action}`, {
      method: "POST",
      headers: { "X-Token": location.hash.slice(1) },
      body: JSON.stringify(body),
    });
    return { ...(await response.json()), status: response.status };
  } catch {
    return { error: "The workbench has stopped. Your text is kept; start it again with `rulebrew serve`." };
  }
}

// A job that has run this long is cancelled once its answer is no longer wanted.
const PATIENCE = 2500;

/** Runs one job at a time. Of the requests that come meanwhile, only the last is made. A request is a function
 * that gives the body, so that it sees what the answer before it has changed. */
export class Lane {
  constructor(job, onAnswer, onBusy = () => {}) {
    Object.assign(this, { job, onAnswer, onBusy, next: null, isRunning: false });
  }

  async request(body) {
    this.next = body;
    if (this.isRunning) return;
    this.isRunning = true;
    while (this.next) {
      const asked = this.next();
      this.next = null;
      const slow = setTimeout(() => this.onBusy(true), 400);
      const outdated = setInterval(() => this.next && this.job !== "check" && this.cancel(), PATIENCE);
      const answer = await ask(this.job, asked);
      clearTimeout(slow);
      clearInterval(outdated);
      if (!(this.next && answer.cancelled)) this.onAnswer(answer, asked);
    }
    this.isRunning = false;
    this.onBusy(false);
  }

  cancel() {
    return ask("cancel", { job: this.job });
  }
}
