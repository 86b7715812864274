"""/odds: the exact chances of some dice anywhere, or of a command at a table."""

from fractions import Fraction
from itertools import accumulate

from discord import app_commands

from holodice import dice
from holodice.bot.commands.autocomplete import complete_line
from holodice.bot.drawing import markup
from holodice.bot.drawing.messages import Message, embedded
from holodice.bot.interactions.context import Interaction, find_context
from holodice.bot.interactions.reply import answering
from holodice.engine.language.words import percent

MOST_TOTALS = 30


def _chances(chances: dict[str, Fraction]) -> list[str]:
    if not all(outcome.lstrip("-").isdigit() for outcome in chances):
        return [f"**{percent(chance)}** {markup.escape(outcome)}" for outcome, chance in chances.items()]
    totals = sorted(chances, key=int, reverse=True)
    tails = zip(totals, accumulate(float(chances[total]) for total in totals), strict=True)
    likely = [(total, chance) for total, chance in tails if 0.005 <= chance <= 0.995][::-1]
    step = -(-len(likely) // MOST_TOTALS) or 1
    average = sum(int(total) * float(chance) for total, chance in chances.items())
    return [f"Average {average:.1f}", *(f"**{percent(c)}** {total} or more" for total, c in likely[::step])]


@app_commands.command(
    name="odds", description="The exact chances of some dice, or of a command, without rolling."
)
@app_commands.describe(of="Dice such as 4D+2, or a command such as: attack Kira Droid.")
@app_commands.autocomplete(of=complete_line)
async def command(interaction: Interaction, of: str) -> None:
    def job() -> list[Message]:
        context = find_context(interaction)
        if context and of.lower().lstrip("/ ").partition(" ")[0] in context.table.system.commands:
            chances = context.table.odds(of, context.seat)
        else:
            chances = {str(total): chance for total, chance in dice.odds(of).items()}
        return embedded(_chances(chances), markup.escape(of))

    async with answering(interaction) as reply:
        await reply.send(await reply.work(job))
