import { Random } from "./random";
import type { DemoAttributes, Recorder } from "./recorder";

const USERS = 600;
const SESSION_MINUTES = 20;
const OPEN_SESSIONS = 4;

/** A few heavy users and a long tail. */
function userId(random: Random): string {
  const rank = Math.floor(USERS * random.fraction() ** 2);
  return `usr_${new Random(`user ${rank}`).hex(8)}`;
}

export function anyUser(trace: Recorder): DemoAttributes {
  return { "user.id": userId(trace.random) };
}

/** One of the conversations open at the moment. They are staggered, and each spans several traces of one user. */
export function openSession(trace: Recorder): DemoAttributes {
  const seat = trace.random.integer(1, OPEN_SESSIONS);
  const sitting = Math.floor(trace.storyMinute / SESSION_MINUTES + seat / OPEN_SESSIONS);
  const random = new Random(`session ${seat} ${sitting}`);
  return { "gen_ai.conversation.id": `conv_${random.hex(12)}`, "user.id": userId(random) };
}
