"""The lexicons that a project starts with. The levels follow QuakeBERT's, which follow GB/T 17742-2020."""

from learning.impact.matching import Lexicon


def _lexicon(*lists: str) -> Lexicon:
    names = ("1", "2", "3", "4", "ignore")
    return {name: [term.strip() for term in terms.split(",")] for name, terms in zip(names, lists, strict=True)}


_SLIGHT = "slight/minor/light/mild/fine/hairline/small/tiny/superficial/cosmetic"
_ENGLISH = _lexicon(
    """slight, normal, intact, undamaged, unharmed, unhurt, uninjured, slight/faint vibration, barely feel/notice,
    feel/notice nothing, didn't/didnt/never feel/notice, did not feel/notice, no feeling/shock, sleep through,
    sleep right through, sleep like a log, didn't know there was an earthquake/quake, can't/couldn't wake up""",
    f"""feel it/that/shaking, feel the/a/an shock/quake/earthquake/tremor/jolt/shaking, shake, tremble, sway, swing,
    rattle, creak, jolt, wake up, wake me/us, run outside/downstairs/outdoors, flee outside/outdoors, panic,
    stand unsteadily, overturn, knock over, fall off, peel off, dust/plaster/tile/brick fall, sand boil, evacuate,
    {_SLIGHT} crack/damage/injury/injured/wound/abrasion/shaking/tremor, {_SLIGHT} wall/ceiling/plaster crack,
    crack/damage/injury be {_SLIGHT}, cracked/damaged/injured slightly, scratch, bruise, abrasion,
    basically/mostly/largely intact, no major/serious/severe/significant damage/impact/injury, blocked,
    traffic restricted/restriction/diverted""",
    """crack, damage, moderate damage, tilt, misaligned, fall down/over, knock down, stagger, dizzy, unsteady,
    hard/difficult/unable to stand/walk, difficulty walking/standing, couldn't/can't stand up, lose my/our balance,
    shake hard/vigorously, injure, injury, wound, hurt, casualty, fracture, concussion, broken bone/leg/arm,
    serious/severe/bad injured/injury/wound/hurt, trap, bury, crush, impassable, rockfall, rock fall, falling rock,
    road/bridge/highway/railway closed/closure, road/bridge/highway/railway be closed, interrupted, cut off, outage,
    blackout, power cut, power be out""",
    """collapse, destroy, destruction, flatten, topple, cave in, rubble, ruins, rupture, landslide, mudslide,
    subsidence, deformed, deformation, severe, violent, fierce,
    severe/serious/heavy/bad/major/massive/extensive damage, strong/intense/violent shaking/tremor/jolt,
    shake violently, thrown into the air, thrown from/off/out, dead, death, die, kill, fatality, perish,
    life threatening, no survivor, didn't survive, did not survive, lose his/her/their life/lives""",
    """oh no, crack up, crack a joke/smile, crack of dawn, scared/frightened/bored to death,
    almost/nearly die/collapse, dead tired/asleep/end, phone/battery die/dead, phone/battery be dead, kill time,
    road close to, bury my/our head, heart hurt, shake hand, shake my head""",
)
_LITTLE = "轻微/轻度/细微/细小/微小/细/小/有点/少量/些许/轻"
_CHINESE = _lexicon(
    """轻微, 微动, 良好, 正常, 平整, 完好, 安然无恙, 无感, 没/没有/毫无 感觉/震感, 感觉不到, 睡死, 叫不醒,
    不知道地震""",
    f"""有感, 震感, 感觉到, 摇, 晃, 摇动, 晃动, 摆动, 颤动, 抖动, 作响, 摇/震/晃/惊 醒, 站立不稳, 惊逃,
    往 楼下/外 跑, 跑下楼, 不敢动, 灰土/檐瓦/瓦片/墙皮 掉落, 掉 灰/砖/瓦, 脱落, 翻倒, 喷沙, 冒水, 转移, 疏散, 管制,
    阻塞, 受损, 基本完好, 擦伤, {_LITTLE} 裂缝/裂纹/裂痕/开裂/破坏/损坏/受损/擦伤/受伤/伤/晃动/摇晃,
    裂缝/裂纹 很小/不大/轻微, 未造成 较大/重大 影响/损失""",
    """裂, 裂缝, 裂纹, 开裂, 撕裂, 中等破坏, 损坏, 掉落, 震落, 倾斜, 错动, 倒了, 倒下, 摔倒, 颠簸, 行走困难, 站不稳,
    踉跄, 失衡, 晕, 使劲 摇/晃, 震感明显, 明显震感, 避险, 受伤, 重伤, 严重受伤, 伤亡, 骨折, 脑震荡, 埋, 被压, 被困,
    封闭, 禁止通行, 无法通行, 落石, 滚石, 中断, 跳闸, 退服, 停电, 断电""",
    """塌, 倒塌, 坍塌, 垮塌, 塌方, 震垮, 垮了, 倒毁, 毁坏, 损毁, 摧毁, 破坏, 废墟, 断裂, 滑坡, 泥石流, 变形, 隆起,
    沉陷, 严重, 严重 破坏/受损/损坏/开裂, 受损/损坏 严重, 剧烈, 强烈, 猛烈, 抛起, 摔离原地, 死亡, 死了, 死者, 死人,
    压死, 砸死, 遇难, 丧生, 身亡, 生命危险, 无人生还, 无一生还""",
    """吓/笑/困/累/急/烦/气/饿/冷/热 死 了/人, 摇头, 摇滚, 摇号, 一晃, 埋怨, 埋头, 晕车, 塌房, 断裂带, 变形金刚,
    强烈 推荐/建议/要求/谴责, 差点 塌/死了""",
)
LEXICONS = {"en": _ENGLISH, "zh": _CHINESE}
