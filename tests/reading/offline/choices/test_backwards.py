"""A record never names the rejected option as the chosen one. Where a turn leaves doubt, there is no record."""

import pytest

from conversations import agent
from deciding import REPLY, found

TASK = "we need to store the invitations"
OFFERS = [
    "Should I reuse the members table, or add a new invitations table?",
    "Two options:\n1. **Reuse the members table** - no migration\n2. **Add a new invitations table** - cleaner\nWhich?",
    "Option A: Reuse the members table\nOption B: Add a new invitations table\n\nWhich do you prefer?",
    "Options:\n- Reuse the members table\n- Add a new invitations table\n\nI'd recommend reusing the members table.",
]
ASIDE = "Expiry needs a nightly job. Mail goes out through the queue. Audits want a trail of who asked whom. "
WEIGHINGS = [
    "Reuse the members table. That saves a migration. {}Still, a new invitations table is the cleaner design.",
    "Reusing the members table is tempting. {}Overall I would add a new invitations table.",
    "Reuse the members table: quick, but every query needs a filter.\n{}\nVerdict: a new invitations table.",
    "Use the members table if speed is all that counts. {}It is not, so add a new invitations table.",
    "Let's reuse the members table, I thought at first. {}Go with a new invitations table. It can wait a day.",
    "We could reuse the members table. {}But let's add a new invitations table.",
    "Reuse the members table is fine for a demo. {}For production, a new invitations table.",
    "Option A reuses the members table and is cheap. {}Option B is cleaner. So B.",
    "Option A: fewer files. {}Option B: fewer bugs. Go with option B.",
    "Option 1 is fine. {}Option 2 is better.",
    "1. Reuse the members table - mixes two ideas\n2. Add a new invitations table - {}do this",
    "Reuse the members table? {}No, add a new invitations table.",
]
REFUSALS = [
    "don't reuse the members table",
    "I'd rather not reuse the members table",
    "anything but the members table",
    "instead of the members table, add a new one",
    "add a new one instead of reusing the members table",
    "add a new one rather than reuse the members table",
    "a new one, not the members table",
    "reuse the members table is too risky",
    "reusing the members table would be a mistake",
    "reuse the members table, no way",
    "reuse the members table is fine, but I don't want that",
    "forget the members table",
    "stop reusing the members table",
    "leave the members table alone",
    "I hate to reuse the members table",
    "let's reuse the members table. Actually no, add a new one",
    "not option A",
    "option A is too hacky",
    "option 1 would be a mistake",
    "option 1 won't work",
    "1 is wrong",
    "skip option 1",
    "drop option A",
    "reject option 1",
    "let's rule out option A",
    "option 2 over option 1",
    "ok but not the members table",
    "no",
]


def reuses(*steps):
    """The records, at any level, that take the old table."""
    chosen = [each.chosen.lower() for each in found(*steps, score=0.99)]
    return [each for each in chosen if each.startswith(("reuse the m", "reusing", "the members"))]


@pytest.mark.parametrize("offer", OFFERS)
def test_the_plain_pick_is_recorded(offer):
    assert reuses(TASK, agent(offer), "let's reuse the members table") == ["reuse the members table"]


@pytest.mark.parametrize("reply", WEIGHINGS)
def test_a_reply_that_weighs_both_and_ends_on_the_other(reply):
    for offer in OFFERS:
        for length in (0, 2, 8, 40):
            assert reuses(TASK, agent(offer), reply.format(ASIDE * length)) == [], (offer, length)


@pytest.mark.parametrize("reply", REFUSALS)
def test_a_reply_against_an_option(reply):
    for offer in OFFERS:
        assert reuses(TASK, agent(offer), reply) == [], offer


@pytest.mark.parametrize(
    "steps",
    [
        ["Postgres or MySQL?", REPLY, "MySQL is fine. Postgres is better."],
        ["Postgres or MySQL?", REPLY, "Use MySQL, they said. I'll go with Postgres."],
        ["Postgres or MySQL?", REPLY, "MySQL? No. Postgres."],
        ["Postgres or MySQL?", REPLY, "MySQL, never again"],
        ["Postgres or MySQL?", REPLY, "let's move away from MySQL"],
        ["Postgres or MySQL?", REPLY, "write a script to migrate off MySQL"],
        ["Postgres or MySQL?", REPLY, "replace MySQL with Postgres"],
        ["Postgres or MySQL?", REPLY, "I prefer Postgres to MySQL"],
        ["Postgres or MySQL?", agent("I'd go with MySQL, but you said Postgres. Shall I set up Postgres?"), "yes"],
        ["I think we should use MySQL", agent("Postgres fits better here."), "yeah ok"],
        [TASK, agent("I'd recommend MySQL for a blog. For this, Postgres is the one."), "ok"],
        ["let's switch from MySQL to Postgres"],
        ["I was going with MySQL. Now let's use Postgres."],
        ["We chose MySQL last year, but let's use Postgres"],
        [TASK, agent("1. MySQL or Postgres?\n2. Any deadline?"), "1. MySQL is too slow\n2. no"],
        [TASK, agent("1. MySQL or Postgres?\n2. Any deadline?"), "1. MySQL is fine. Postgres is better\n2. no"],
    ],
)
def test_the_rejected_technology(steps):
    assert "MySQL" not in [each.chosen for each in found(*steps, score=0.99)]
