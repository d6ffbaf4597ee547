// create-agent-tool runtime: cap.ts revision 1 d0f261a3d6c843f2
/* istanbul ignore file -- @preserve */ /* v8 ignore start */

// Spelt out so that projects whose `lib` predates ES2022 compile too.
interface Segmenting {
  Segmenter: new () => {
    segment(text: string): {
      containing(index: number): { index: number } | undefined;
    };
  };
}

/** The start of `text`, at most `max` long, with no character split. */
export function clip(text: string, max: number): string {
  if (text.length <= max) {
    return text;
  }
  const end = Math.max(0, max);
  const { Segmenter } = Intl as unknown as Segmenting;
  const characters = new Segmenter().segment(text.slice(0, end + 2));
  return text.slice(0, characters.containing(end)?.index ?? 0);
}

export function toJson(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) => {
    if (typeof item === "bigint") {
      return item.toString();
    }
    if (item instanceof Map) {
      return Object.fromEntries(item);
    }
    return item instanceof Set ? Array.from(item) : item;
  });
}

/** A value as short JSON, for quoting in a message. */
export function preview(value: unknown): string {
  const json = toJson(value) ?? "nothing";
  return json.length > 80 ? `${clip(json, 79)}…` : json;
}

export function capText(text: string, max: number, notice: string): string {
  if (text.length <= max) {
    return text;
  }
  const ending = `\n[${notice}]`;
  return clip(clip(text, max - ending.length) + ending, max);
}

export function capMessage(message: string, max: number): string {
  return capText(message, max, "Truncated.");
}

/** Wraps the start of oversized JSON, so that what is sent still parses. */
export function capJson(json: string, max: number, notice: string): string {
  // The notice gets its room first, then the preview.
  const wrap = (room: number): string =>
    toJson({
      truncated: true,
      notice: clip(notice, room),
      preview: clip(json, room - notice.length),
    });
  const room = largest(max, (size) => wrap(size).length <= max);
  return clip(wrap(room), max);
}

/**
 * The largest size up to `limit` that `fits`, or 0. It searches up from the
 * small end, so the cost follows the answer and not the size of the data.
 */
export function largest(
  limit: number,
  fits: (size: number) => boolean,
): number {
  let low = 0;
  let high = 1;
  while (high <= limit && fits(high)) {
    [low, high] = [high, high * 2];
  }
  high = Math.min(high, limit + 1);
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (fits(middle)) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}
