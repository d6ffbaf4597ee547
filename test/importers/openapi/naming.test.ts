import fc from "fast-check";
import { expect, it } from "vitest";
import { effectOf } from "../../../src/importers/openapi/effect.js";
import { nameOperations } from "../../../src/importers/openapi/naming.js";
import { identifierOf } from "../../../src/model/name.js";

function operation(address, operationId, summary = "") {
  const [method, path] = address.split(" ");
  return {
    id: operationId ?? address,
    address,
    method,
    path,
    operationId,
    summary,
    raw: {},
  };
}

const namesOf = (operations, known = new Map()) => [
  ...nameOperations(operations, "shop", known).values(),
];

it.each([
  ["GET /orders", "listOrders", "shop_list_orders", "reads"],
  ["GET /orders", "orders.list", "shop_list_orders", "reads"],
  ["GET /orders", "shop/list-orders", "shop_list_orders", "reads"],
  ["GET /carts", "carts/get-carts-total", "shop_get_carts_total", "reads"],
  ["GET /health", "healthz", "shop_get_healthz", "reads"],
  [
    "GET /v1/orders/{orderId}",
    undefined,
    "shop_get_orders_by_order_id",
    "reads",
  ],
  ["GET /health", "checkHealth", "shop_check_health", "reads"],
  ["GET /report", "downloadReport", "shop_download_report", "reads"],
  ["GET /build", "downloadBuild", "shop_download_build", "reads"],
  ["GET /users", "exportUsers", "shop_export_users", "reads"],
  ["GET /users/export", undefined, "shop_get_users_export", "reads"],
  ["GET /links", "resolveLink", "shop_resolve_link", "reads"],
  ["POST /users", "exportUsers", "shop_export_users", "changes"],
  ["GET /book", "checkOutBook", "shop_check_out_book", "changes"],
  ["GET /log", "exportAndPurge", "shop_export_and_purge", "destroys"],
  ["GET /search", "search", "shop_search", "reads"],
  ["GET /users/search", "search", "shop_search_users", "reads"],
  ["GET /whoami", "whoami", "shop_whoami", "reads"],
  [
    "GET /items/{item_id}",
    "read_item_items__item_id__get",
    "shop_read_item",
    "reads",
  ],
  ["POST /items/", "create_item_items__post", "shop_create_item", "adds"],
  ["HEAD /orders", undefined, "shop_head_orders", "reads"],
  ["GET /logout", "logoutUser", "shop_logout_user", "changes"],
  ["GET /orders/{id}", "deleteOrder", "shop_delete_order", "destroys"],
  ["GET /cache/clear", undefined, "shop_get_cache_clear", "destroys"],
  ["POST /search", "searchOrders", "shop_search_orders", "changes"],
  ["POST /orders", "createOrder", "shop_create_order", "adds"],
  [
    "POST /domains",
    "domains/verify-claim",
    "shop_verify_domains_claim",
    "changes",
  ],
  ["POST /2fa", "2faReset", "shop_reset_2fa", "destroys"],
  ["PUT /orders", "createOrder", "shop_create_order", "changes"],
  ["OPTIONS /orders", "getOptions", "shop_get_options", "changes"],
  ["DELETE /orders/{id}", "delete", "shop_delete_orders", "destroys"],
  ["DELETE /orders/{id}", "getOrder", "shop_get_order", "destroys"],
])("%s %s is %s, and %s", (address, id, name, effect) => {
  const one = operation(address, id);
  expect([namesOf([one])[0], effectOf(one).effect]).toEqual([name, effect]);
});

it.each([
  ["GET /views.open", "views_open", false],
  ["GET /dialog.open", "dialog_open", false],
  ["GET /views.open", undefined, false],
  ["GET /views.publish", "views_publish", false],
  ["GET /cache/clear", "getCacheClear", false],
  ["GET /users/{name}", "getOrCreateUser", false],
  ["GET /guilds/{id}/requests", "get_guild_join_requests", true],
  ["GET /evals/{id}/runs/{run}", "get_eval_run", true],
  ["GET /orders/open", "listOpenOrders", true],
  ["GET /openOrders", "openOrders", true],
  ["GET /sites/{id}/deploy", "getSiteDeploy", true],
])("%s %s only reads: %s", (address, id, reads) => {
  expect(effectOf(operation(address, id)).effect === "reads").toBe(reads);
});

it.each([
  ["inviteRequests_list", "List the pending requests.", true],
  ["delete_list", "Delete a list.", false],
])("GET %s, %j, only reads: %s", (id, summary, reads) => {
  const { effect } = effectOf(operation("GET /call", id, summary));
  expect(effect === "reads").toBe(reads);
});

it("keeps a known name when a twin appears", () => {
  const twins = [
    operation("GET /a", "orders.list"),
    operation("GET /b", "orders/list"),
  ];
  const [first, second] = namesOf(
    twins,
    new Map([["orders.list", "shop_list_orders"]]),
  );
  expect([first, second]).toEqual([
    "shop_list_orders",
    expect.stringMatching(/^shop_list_orders_[\da-f]{6}$/),
  ]);
});

it("gives legal, distinct names, whatever the ids and their order", () => {
  const long = "x".repeat(79);
  const id = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.constantFrom(
      `${long}a`,
      `${long}b`,
      "getVeryLong".repeat(8),
      "a_b1",
      "a_b_1",
      "orders.list",
      "orders/list",
      undefined,
    ),
  );
  fc.assert(
    fc.property(fc.array(id, { maxLength: 12 }), (ids) => {
      const operations = ids.map((each, index) =>
        operation(`GET /p${index}`, each),
      );
      const names = namesOf(operations);
      for (const name of names) expect(name).toMatch(/^shop_[a-z\d_]{1,59}$/);
      expect(new Set(names.map(identifierOf)).size).toBe(ids.length);
      expect(namesOf(operations.toReversed())).toEqual(names.toReversed());
    }),
    { seed: 1, numRuns: 200 },
  );
});
