import { words } from "../../model/name.js";

/** A parameter, or a field at the top of a body. */
export interface Field {
  name: string;
  place: string;
  description: string;
}

const SURE_NAME =
  /^(x_)?(api_?key|(api|auth|access)_token|authorization|client_secret)$/;
const LIKELY_NAME =
  /(^|_)(token|key|apikey|auth|jwt|bearer|authtoken|accesstoken)$/;
const KIND = String.raw`(auth|authentication|authori[sz]ation|api|(api |personal |oauth2? )?access|bearer|oauth2?)[ _-]?(token|key)`;
// "The access token to revoke" is what the call is about, so the phrase must end there.
const ENDS = String.raw`( (used |required )?(for|to) (authenticat|authori[sz])\w+[^.]*)?\s*([.,;:(]|$)`;
const SAYS_SO = new RegExp(
  `^((the|an?|your)( \\w+)? )?${KIND}${ENDS}|^((the|an?|your) )?(token|key) (used |required )?(for|to) authenticat`,
  "i",
);
// In a body, a plain "API key" may be another service's, which is to be stored.
const IS_CALLERS = /\bauthenticat|^auth token|\byour\b/i;
const ANOTHERS =
  /(^|_)(page|next|continuation|sync|refresh|reset|device|push|csrf|xsrf|idempotency|webhook)(_|$)/;
const PLAIN_WORD = /^(x|api|auth|authentication|access|oauth|bearer)$/;

/**
 * The end of the variable's name, if a field holds the caller's own credential.
 * A plain token or key shares the variable of the security scheme of its kind.
 */
export function secretOf(
  { name, place, description }: Field,
  service: string,
): string | undefined {
  const parts = words(name);
  const id = parts.join("_");
  if (place !== "body" && SURE_NAME.test(id)) return id.replace(/^x_/, "");
  if (!LIKELY_NAME.test(id) || ANOTHERS.test(id)) return undefined;
  const own = parts
    .filter((word) => word !== service && !PLAIN_WORD.test(word))
    .join("_");
  const isSaid =
    SAYS_SO.test(description) &&
    (place !== "body" || IS_CALLERS.test(description));
  if (!isSaid && !(place === "header" && own === "token" && !description))
    return undefined;
  if (/^(api)?key$/.test(own)) return "api_key";
  return /^((auth|access)?token|jwt|)$/.test(own) ? "token" : own;
}
