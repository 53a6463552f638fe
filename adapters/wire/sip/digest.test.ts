import fc from "fast-check";
import { expect, test } from "vitest";
import { Authentication, answerTo } from "./digest.ts";

const ANN = { username: "ann", password: "pw" };
const get = (uri) => ({ method: "GET", uri, headers: [], body: "" });
const challenge = (realm, parameters) => ({ answerIn: "", realm, parameters: new Map(Object.entries(parameters)) });
const asking = (...values) => ({
  status: 401,
  reason: "",
  headers: values.map((value) => ["WWW-Authenticate", value]),
  body: "",
});
const answers = (authentication) => authentication.sign(get("/x")).headers.map(([, value]) => value);

test.each([
  ["MD5", "8ca523f5e9506fed4657c9700eebdbec"],
  ["SHA-256", "753927fa0e85d155564e2e272a28d1802ca10daf4496794697cf8db5856cb6c1"],
])("%s gives the response of the example in RFC 7616", (algorithm, response) => {
  const nonce = "7ypf/xlj9XXwfDPEoM4URrv/xwf94BcCAzFZH4GiTo0v";
  const asked = challenge("http-auth@example.org", { algorithm, nonce, qop: "auth, auth-int" });
  const account = { username: "Mufasa", password: "Circle of Life" };
  const cnonce = "f2/wE4q74E6zIJEtWaHKaf5wv/H5QzzpXusqGemxURZJ";
  expect(answerTo(asked, account, get("/dir/index.html"), 1, cnonce)).toContain(`response="${response}"`);
});

test.each([
  [{}, "", "29f8abea60d296aec3b05d298342c242"],
  [
    { algorithm: "MD5-sess", qop: "auth" },
    "YzJjMmY3ZjMxZjM1YmUwZmNiMDRjMjdiMzc1NzljZjM=",
    "ada698669c53b5651c0ba5a39536c17e",
  ],
  [
    { algorithm: "SHA-256-sess", qop: "auth" },
    "ODY0MTUxNDNmYzU3NGYyY2EzNTg4OTE5N2YzNDA0Yjk=",
    "561d44eba578c040c108c4426c278b0c931e32cf65585c22d6d14311bb06f0f4",
  ],
  [
    { algorithm: "SHA-256", qop: "auth-int" },
    "ZjE1YzM3MDAxZGFiZDU4NGJjYjYwZWRlYWY1NTgzNjE=",
    "925ca957744533796c8802bd8ac0eae1695af9f8e46e0e0ae6b5323ec4df0cb4",
  ],
])("%j gives the response that curl gave", (parameters, cnonce, response) => {
  const asked = challenge("r", { nonce: "n", ...parameters });
  expect(answerTo(asked, ANN, get("/x"), 1, cnonce)).toContain(`response="${response}"`);
});

test("each realm gets an answer to the first of its challenges that is understood", () => {
  const authentication = new Authentication(ANN, () => true);
  const response = asking(
    'Basic realm="a", Digest realm="a", nonce="0", algorithm=AKAv1-MD5',
    'Digest realm="a", nonce="1", algorithm=sha-256, opaque="x,\\"y", Digest realm="a", nonce="2"',
    'DIGEST  Realm = "b",nonce=3',
  );
  expect(authentication.accept(response)).toBe(true);
  expect(answers(authentication).toSorted()).toEqual([
    expect.stringMatching(/realm="a", nonce="1".*algorithm=sha-256, opaque="x,\\"y"$/),
    expect.stringMatching(/realm="b", nonce="3"/),
  ]);
});

test("a stale nonce is tried again, but not for ever", () => {
  const authentication = new Authentication(ANN, () => true);
  const tries = [1, 2, 3, 4, 5, 6].map((n) => authentication.accept(asking(`Digest realm=a, nonce=${n}, stale=TRUE`)));
  expect(tries).toEqual([true, true, true, true, true, false]);
});

test.each([
  ["no-account", undefined, true, ["Digest realm=a, nonce=1"]],
  ["unsupported", ANN, true, ["Basic realm=a"]],
  ["untrusted", ANN, false, ["Digest realm=a, nonce=1"]],
  ["refused", ANN, true, ["Digest realm=a, nonce=1", "Digest realm=a, nonce=2"]],
])("a challenge goes unanswered as %s", (why, account, trusted, challenges) => {
  const authentication = new Authentication(account, () => trusted);
  expect(challenges.map((one) => authentication.accept(asking(one))).at(-1)).toBe(false);
  expect(authentication.unanswered).toBe(why);
});

test("whatever a challenge holds, its answer never holds the password", () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom("Digest ", "Basic ", "nonce=1", "realm=", "qop=auth", ",", '"', "\\"),
  );
  let answered = 0;
  const property = fc.property(fc.array(piece), fc.boolean(), (pieces, sound) => {
    const authentication = new Authentication({ username: "ann", password: "hunter2" }, () => true);
    if (authentication.accept(asking((sound ? "Digest nonce=1," : "") + pieces.join("")))) answered++;
    expect(answers(authentication).join()).not.toContain("hunter2");
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
  expect(answered).toBeGreaterThan(100);
});
