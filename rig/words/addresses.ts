/** A number or a SIP address, without what makes no difference to where a call goes. */
export interface Address {
  /** A number is its digits, with a + if it had one. */
  user?: string;
  host?: string;
  port?: string;
  extension?: string;
}

const NUMBER = /^\+?[\d*#().\s-]*\d[\d*#().\s-]*$/;
const URI = /^(?:(sips?|tel):)?([^@]+)(?:@(\[[\da-f:.]+\]|[\w.-]+)(?::(\d+))?(?:;.*)?)?$/i;
const MAX_ADDRESS_CHARS = 256;

export function addressOf(written: string): Address | undefined {
  const bare = (/<([^<>]*)>/.exec(written)?.[1] ?? written).replace(/\?.*/s, "").trim();
  const [, scheme = "", before, host, port] = (bare.length <= MAX_ADDRESS_CHARS && URI.exec(bare)) || [];
  if (!before) return undefined;
  const [name = "", ...parameters] = unescaped(before).split(";");
  if (!host && /^sip/i.test(scheme) && !/^\+?[\d()\s-]+$/.test(name) && /[.:]/.test(name)) {
    const [, alone = name, itsPort] = /^(.*):(\d+)$/.exec(name) ?? [];
    return { host: alone.toLowerCase(), port: itsPort };
  }
  const isNumber = NUMBER.test(name);
  if (!isNumber && (/^tel$/i.test(scheme) || !/^[^\s:/]+$/.test(name))) return undefined;
  const extension = parameters.find((parameter) => /^ext=/i.test(parameter))?.replace(/\D/g, "");
  return { user: isNumber ? name.replace(/[().\s-]/g, "") : name, host: host?.toLowerCase(), port, extension };
}

/**
 * Whether a call to `actual` goes where `wanted` says. What `wanted` leaves out may be anything, and a number is the
 * same with or without its +. A `tel:` number names no host, and so fits any.
 */
export function reaches(actual: string, wanted: string): boolean {
  const [is, should] = [addressOf(actual), addressOf(wanted)];
  if (!is || !should) return false;
  const plain = (user = "") => user.replace(/^\+/, "").toLowerCase();
  const isGlobal = is.user?.startsWith("+") && is.host === undefined;
  return (
    plain(is.user) === plain(should.user) &&
    (!should.host || should.host === is.host || isGlobal === true) &&
    (!should.port || !is.host || should.port === (is.port ?? (/sips:/i.test(actual) ? "5061" : "5060"))) &&
    (!should.extension || should.extension === is.extension)
  );
}

function unescaped(text: string): string {
  return text.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}
