interface Rewrites {
  startLine?(line: string): string;
  header?(name: string, value: string): string;
  /** Nothing leaves the line out. */
  bodyLine(line: string): string | undefined;
}

/** Changes a message as text, so that all else stays as it was on the wire. Its Content-Length is put right. */
export function rewriteSip(bytes: Uint8Array, { startLine, header, bodyLine }: Rewrites): Buffer {
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString().trimStart();
  const gap = /\r?\n\r?\n/.exec(text);
  const written = gap ? text.slice(gap.index + gap[0].length) : "";
  const body = written.replace(/([^\r\n]+)(\r?\n)?/g, (_, line: string, end = "") => {
    const changed = bodyLine(line);
    return changed === undefined ? "" : changed + end;
  });
  const [first = "", ...fields] = text
    .slice(0, gap?.index)
    .replace(/\r?\n[ \t]+/g, " ")
    .split(/\r?\n/);
  const lines = fields.map((line) => {
    const [, lead = "", value = line] = /^([^:]*:\s*)(.*)$/s.exec(line) ?? [];
    const name = lead.split(":", 1).join("").trim();
    if (body !== written && /^(?:content-length|l)$/i.test(name)) return lead + Buffer.byteLength(body);
    return lead + (header?.(name, value) ?? value);
  });
  return Buffer.from(`${[startLine?.(first) ?? first, ...lines].join("\r\n")}\r\n\r\n${body}`);
}
