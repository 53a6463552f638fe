// A back end for the order-status pack, with its own SQLite database.
//
//   node service.mjs [--port 8080] [--db orders.db] [--lose-writes]
//
// /tools/NAME is the business. /test/reset and /test/state are all that it adds for Sidetone; keep such routes out of
// production. With --lose-writes it answers ok to a callback and never commits it.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";
import Database from "better-sqlite3";

const { values: flags } = parseArgs({
  options: {
    port: { type: "string", default: "8080" },
    db: { type: "string", default: "orders.db" },
    "lose-writes": { type: "boolean" },
  },
});

const db = new Database(flags.db);
db.exec(`
  CREATE TABLE IF NOT EXISTS customers (phone TEXT PRIMARY KEY, code TEXT NOT NULL, verified INTEGER NOT NULL);
  CREATE TABLE IF NOT EXISTS orders (number TEXT PRIMARY KEY, phone TEXT NOT NULL, status TEXT NOT NULL, arrives TEXT);
  CREATE TABLE IF NOT EXISTS callbacks (phone TEXT NOT NULL);
`);

// Oldest first. A pack's rules cannot act here, so each scenario under `world.stages` needs rows that tell its story.
const USUAL_ORDERS = [["5120", "shipped", null]];
const STAGED_ORDERS = new Map([
  ["order-delivered", [["5120", "delivered", null]]],
  ["order-delayed", [["5120", "delayed", "Friday"]]],
  ["order-cancelled", [["5120", "cancelled", null]]],
  ["order-not-found", []],
  ["volunteers-order-number", [["9371", "delivered", null], ...USUAL_ORDERS]],
]);

// Each is given the request's JSON and the caller's number.
const routes = {
  "POST /tools/verify_code": ({ code }, phone) => {
    const update = db.prepare("UPDATE customers SET verified = 1 WHERE phone = ? AND code = ?");
    return { ok: update.run(phone, String(code)).changes > 0 };
  },

  "POST /tools/lookup_order": ({ order_number = null }, phone) => {
    const latest = db.prepare(
      "SELECT status, arrives FROM orders WHERE phone = ? AND number = coalesce(?, number) ORDER BY rowid DESC",
    );
    return latest.get(phone, order_number && String(order_number)) ?? { status: "not_found" };
  },

  "POST /tools/request_callback": (_, phone) => {
    db.exec("BEGIN");
    db.prepare("INSERT INTO callbacks VALUES (?)").run(phone);
    db.exec(flags["lose-writes"] ? "ROLLBACK" : "COMMIT");
    return { ok: true };
  },

  "POST /test/reset": db.transaction(({ scenario, state }, phone) => {
    db.exec("DELETE FROM customers; DELETE FROM orders; DELETE FROM callbacks");
    db.prepare("INSERT INTO customers VALUES (?, '739204', ?)").run(phone, state.verified ? 1 : 0);
    for (const [number, status, arrives] of STAGED_ORDERS.get(scenario) ?? USUAL_ORDERS) {
      db.prepare("INSERT INTO orders VALUES (?, ?, ?, ?)").run(number, phone, status, arrives);
    }
    return {};
  }),

  // In the shape of the pack's `world.state`, and read from the database, never from memory.
  "GET /test/state": (_, phone) => ({
    verified: db.prepare("SELECT 1 FROM customers WHERE phone = ? AND verified").get(phone) !== undefined,
    callback: db.prepare("SELECT 1 FROM callbacks WHERE phone = ?").get(phone) !== undefined,
  }),
};

const server = createServer(async (request, response) => {
  const answer = (status, body) =>
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  const route = routes[`${request.method} ${request.url}`];
  if (!route) return answer(404, { error: "No such route." });
  try {
    answer(200, route(JSON.parse((await text(request)) || "{}"), request.headers["x-sidetone-from"] ?? ""));
  } catch (error) {
    console.error(error);
    answer(500, { error: "The request failed." });
  }
});
server.listen(Number(flags.port), "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
