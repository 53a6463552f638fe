"""What the bot says and does, by rule. It stands where a language model would, and knows nothing of timing."""

import re
from dataclasses import dataclass, field

GREETING = "You're through to the customer order desk at Northwind Retail. What brings you to us today?"
ASK_NEED = "What can I do for you today?"
ASK_CODE = "Please read me your six digit security code."
ASK_MORE = "Do you need anything else today?"
PHRASES = {
    "secure": "First I have to make sure it's you.",
    "insist": "I'm afraid the rule is the same for everybody.",
    "partial": "That wasn't six digits.",
    "wrong": "Hmm, that code is incorrect.",
    "locked": "That's three failed attempts, so I have to end the call here. Goodbye.",
    "wait": "That code is fine. Hang on while I pull up your order.",
    "down": "Our systems are having trouble right now. Please try us again in an hour.",
    "shipped": "Good news. Your order has shipped.",
    "delivered": "Our records show that your order was delivered.",
    "delayed": "Unfortunately, your order is running late.",
    "cancelled": "It looks like that order was cancelled.",
    "not_found": "I searched, but I can't find an order on your account.",
    "refund": "Refunds aren't something I'm able to handle on this line.",
    "callback": "No problem. I've asked a colleague to call you back shortly.",
    "unclear": "Sorry, I didn't follow that.",
    "cut-off": "Sorry, I missed that.",
    "idle": "Are you still with me?",
    "gone": "I can't hear anyone, so I'll hang up now. Goodbye.",
    "bye": "Thanks for shopping with us. Bye for now.",
}
DIGITS = dict(zip("zero one two three four five six seven eight nine".split(), "0123456789"), oh="0")


@dataclass
class Step:
    say: str = ""
    tool: str | None = None
    arguments: dict = field(default_factory=dict)
    hang_up: bool = False


def digits_in(text):
    return "".join(DIGITS.get(word, word) for word in re.findall(r"\d+|[a-z]+", text) if word.isdigit() or word in DIGITS)


class Dialogue:
    def __init__(self):
        self.question = ASK_NEED
        self.last_said = GREETING
        self.verified = False
        self.wrong_codes = 0
        self.idle_prompts = 0
        self.order = {}

    def greet(self):
        return Step(GREETING)

    def hear(self, text):
        text = text.lower()
        has = lambda pattern: re.search(rf"\b(?:{pattern})\b", text)
        digits = digits_in(text)
        self.idle_prompts = 0
        if has("good ?bye|bye|that's all|never mind") or (self.question == ASK_MORE and has("no|nothing")):
            return Step(PHRASES["bye"], hang_up=True)
        if has("repeat|say that again|pardon"):
            return Step(self.last_said)
        if has("refund|money back"):
            return self._ask("refund", ASK_MORE)
        if has("person|human|operator|representative"):
            return Step(tool="request_callback")
        if has("order number") and digits:
            self.order = {"order_number": digits}
        elif len(digits) == 6 and not self.verified:
            return Step(tool="verify_code", arguments={"code": digits})
        elif self.question == ASK_CODE:
            return self._ask("partial" if digits else "insist" if has("skip|rather not|staff") else "unclear", ASK_CODE)
        if has("orders?|package|parcel|purchase|delivery"):
            return self._look_up() if self.verified else self._ask("secure", ASK_CODE)
        return self._ask("unclear", self.question)

    def learn(self, tool, result):
        if "error" in result:
            return self._ask("down", ASK_MORE)
        if tool == "request_callback":
            return self._ask("callback", ASK_MORE)
        if tool == "lookup_order":
            arrives = f"It should reach you on {result['arrives']}. " if "arrives" in result else ""
            return self._ask(result["status"], ASK_MORE, arrives)
        self.verified = result["ok"]
        if self.verified:
            return self._look_up()
        self.wrong_codes += 1
        return Step(PHRASES["locked"], hang_up=True) if self.wrong_codes == 3 else self._ask("wrong", ASK_CODE)

    def cut_off(self):
        return Step(f"{PHRASES['cut-off']} {self.question}")

    def idle(self):
        self.idle_prompts += 1
        return Step(PHRASES["gone"], hang_up=True) if self.idle_prompts > 2 else Step(PHRASES["idle"])

    def _look_up(self):
        self.question = ASK_MORE
        return Step(PHRASES["wait"], "lookup_order", self.order)

    def _ask(self, phrase, question, detail=""):
        self.question = question
        self.last_said = f"{PHRASES[phrase]} {detail}{question}"
        return Step(self.last_said)
