"""A right solution to each bundled puzzle, as the source text that a model would hand in."""

SOLUTIONS = {
    "odd_socks": "def solve(c): return sum(c.count(x) % 2 for x in set(c))",
    "kettle": """
def solve(cups, capacity):
    left = boilings = 0
    for cup in cups:
        if cup > left:
            left, boilings = capacity, boilings + 1
        left -= cup
    return boilings""",
    "dry_spell": """
def solve(rain):
    return max(map(len, "".join("x" if r else "0" for r in rain).split("x")))""",
    "alarm": """
def solve(time, presses):
    return "%02d:%02d" % divmod((int(time[:2]) * 60 + int(time[3:]) + 9 * presses) % 1440, 60)""",
    "pantry": "def solve(r, p): return min(p.get(k, 0) // v for k, v in r.items())",
    "hob": "def solve(d): return max((sum(a <= s < b for a, b in d) for s, _ in d), default=0)",
    "rumour": """
def solve(people, friends):
    know = {0}
    for day in range(people):
        if len(know) == people:
            return day
        know |= {p for pair in friends if know & set(pair) for p in pair}
    return -1""",
    "playlist": """
def solve(a, most):
    parts = [a[i:j] for j in range(len(a) + 1) for i in range(j + 1)]
    return max(len(p) for p in parts if all(p.count(x) <= most for x in p))""",
    "stamps": """
def solve(values, postage):
    best = {0: 0}
    for v in values:
        for total, n in list(best.items()):
            best[total + v] = min(best.get(total + v, n + 1), n + 1)
    return best.get(postage, -1)""",
    "list_maker": """
import re
def solve(order):
    scale, total = [1], 0
    for number, sign in re.findall(r"(\\d*)(\\D)", order):
        times = scale[-1] * int(number or 1)
        if sign == "(":
            scale.append(times)
        elif sign == ")":
            scale.pop()
        else:
            total += times
    return total""",
    "rota": """
def solve(days):
    def times(a, b):
        return [[sum(x * y for x, y in zip(r, c)) % 1000000007 for c in zip(*b)] for r in a]
    ways, step, days = [[3, 0]], [[2, 1], [2, 0]], days - 1
    while days:
        ways = times(ways, step) if days % 2 else ways
        step, days = times(step, step), days // 2
    return sum(ways[0]) % 1000000007""",
    "boxes": """
def solve(weights, carriers):
    loads = {(0,) * carriers}
    for w in weights:
        loads = {
            tuple(sorted((*s[:i], s[i] + w, *s[i + 1:])))
            for s in loads for i in range(carriers) if s[i] <= sum(weights) / carriers
        }
    return min(map(max, loads))""",
    "house_numbers": """
def solve(last):
    digits = list(map(int, str(last + 1)))
    count, before = sum(9**n for n in range(1, len(digits))), 0
    for place, digit in enumerate(digits):
        count += sum(d != before for d in range(digit)) * 9 ** (len(digits) - place - 1)
        if digit == before:
            break
        before = digit
    return count""",
    "cat_flap": """
def solve(rows, jumps):
    queue, seen = [(0, 0, jumps, 0)], set()
    for y, x, left, steps in queue:
        if (y, x) == (len(rows) - 1, len(rows[0]) - 1):
            return steps
        for v, u in ((y + 1, x), (y - 1, x), (y, x + 1), (y, x - 1)):
            if 0 <= v < len(rows) and 0 <= u < len(rows[0]):
                state = (v, u, left - (rows[v][u] == "#"))
                if state[2] >= 0 and state not in seen:
                    seen.add(state)
                    queue.append((*state, steps + 1))
    return -1""",
    "shelving": """
def solve(h):
    def rising(h):
        best = []
        for x in h:
            best.append(1 + max((n for n, y in zip(best, h) if y <= x), default=0))
        return best
    sides = zip(rising(h), rising(h[::-1])[::-1])
    return len(h) - max((a + b - 1 for a, b in sides), default=0)""",
}
