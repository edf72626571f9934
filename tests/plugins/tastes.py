"""A world of two readers with different tastes, and a feed with something for each."""

from agentlife.worldmaps.loader import parse_world
from tests.support.web import rss

READERS = {
    "en": (
        ("Kai", '"computers", "new technology", "software and gadgets"'),
        ("Lola", '"celebrity gossip", "film stars", "pop singers and their romances"'),
    ),
    "zh": (
        ("阿凯", '"电脑", "新科技", "软件和数码产品"'),
        ("小美", '"明星八卦", "电影演员", "歌手的恋情"'),
    ),
}
_STORIES = {
    "en": """
technology|New laptop chip doubles battery life|The processor lets computers run for two days.
gossip|Film star splits from director husband|The celebrity couple confirmed it at a premiere.
other|Council delays vote on parking fees|The decision was put off until the autumn.
other|Wheat harvest is the best in ten years|Farmers credit a mild and wet spring.
technology|Open source database gets a faster engine|The software now answers in half the time.
gossip|Pop singer seen dining with her drummer|Fans are sure that a romance has begun.
other|Rovers win the cup on penalties|The goalkeeper saved twice in the shoot-out.
other|Storm closes the coast road|Drivers are told to go inland until Friday.
technology|Folding phone survives a million bends|The gadget has a hinge made of titanium.
gossip|Actress hides a secret island wedding|Only twelve celebrity guests were told about it.
other|Bank leaves interest rates unchanged|Prices rose more slowly than expected.
other|Museum returns a bronze statue|It had been on show for ninety years.
technology|Robot learns to sort the laundry|The technology rests on a small neural network.
gossip|Feud between two stars halts filming|Gossip from the set blames a stolen trailer.
other|Night buses to run every half hour|The new timetable starts next month.
other|River otters return to the valley|Cleaner water has brought back the fish.
technology|Quantum computer corrects its own errors|Engineers kept the machine stable for an hour.
gossip|Boy band singer is engaged at last|The pop idol proposed in front of his fans.
other|School meals to be free for infants|The scheme begins in September.
other|Bridge repairs will take two years|A ferry will run in the meantime.
technology|Browser update closes a security hole|Users should install the new software today.
gossip|Talk show host dates her rival's ex|The celebrity romance began at an awards party.
other|Rents fall for the third month|More flats are standing empty.
other|Marathon route is changed|Runners will now finish in the park.
""",
    "zh": """
technology|新款笔记本芯片续航翻倍|这款处理器能让电脑连续工作两天。
gossip|影后宣布与导演丈夫离婚|这对明星夫妻在电影首映礼上证实了传闻。
other|停车收费方案推迟表决|有关部门决定秋天再作讨论。
other|小麦迎来十年最好收成|农民说多亏春天雨水充足。
technology|开源数据库换上新引擎|这款软件的查询时间缩短了一半。
gossip|当红歌手被拍到与鼓手约会|粉丝认定两人的恋情已经开始。
other|主队点球大战夺得冠军|守门员两次扑出了点球。
other|暴雨导致沿海公路封闭|司机在周五之前需要绕行。
technology|折叠屏手机通过百万次弯折|这款数码产品用上了钛合金铰链。
gossip|女演员在海岛秘密举行婚礼|只有十二位明星好友收到了邀请。
other|银行宣布利率保持不变|物价涨幅低于此前的预期。
other|博物馆归还一尊青铜像|这件文物已经展出了九十年。
technology|机器人学会了整理衣物|这项科技依靠一个很小的神经网络。
gossip|两位主演不和导致电影停拍|剧组八卦说起因是一辆房车。
other|夜班公交改为半小时一班|新的时刻表从下个月开始执行。
other|水獭重新回到河谷|水质变好以后鱼也多了起来。
technology|量子电脑能够自己纠错|工程师让这台机器稳定运行了一小时。
gossip|男团歌手终于公开订婚|这位偶像明星当着粉丝的面求了婚。
other|小学午餐将全部免费|这项措施从九月开始实行。
other|大桥维修需要两年时间|施工期间将有渡船往返。
technology|浏览器更新修补安全漏洞|用户最好今天就安装新版软件。
gossip|综艺主持人与对手的前任交往|这段明星恋情始于一场颁奖晚会。
other|房租连续三个月下降|空置的公寓比去年更多了。
other|马拉松比赛路线调整|终点今年改在了公园里。
""",
}


def stories(language):
    """Topic, headline and summary. The topics are model-labelled."""
    return [line.split("|") for line in _STORIES[language].strip().splitlines()]


def mixed_feed(language):
    return rss(*(story[1:] for story in stories(language)))


def flat_share(language):
    people = "".join(
        f'[[characters]]\nname = "{name}"\nhobbies = [{hobbies}]\nhome = "flat"\n'
        for name, hobbies in READERS[language]
    )
    return parse_world(
        f'format = 1\nname = "Tastes"\nlanguage = "{language}"\nstart = "2026-03-02 08:00"\n'
        '[[places]]\nname = "flat"\n'
        'objects = ["computer", "computer", "bed", "bed", "stove", "shower", "bookshelf"]\n'
        + people
    )
