"""Titles and paragraphs in the manner of an issue tracker, in four languages."""

from typing import NamedTuple

from axibench.generators.dice import Dice


class Language(NamedTuple):
    title: str  # a template of {verb} and {thing}
    verbs: str  # these lists are separated by |
    things: str
    sentences: str  # templates of {thing} and {n}
    space: str = " "


LANGUAGES = {
    "en": Language(
        "{verb} {thing}",
        "Fix|Add|Update|Remove|Improve|Document|Test|Review|Support|Check",
        "logging|search|tests|export|metrics|login page|cache key|rate limit|error message|build script|dark mode"
        "|upload form|config loader|session timeout|retry logic|slow search query|broken image links|old billing code",
        "The {thing} fails about once in {n} runs, and only under load."
        "|It started after the last release, when the {thing} changed."
        "|To reproduce: sign in, wait {n} minutes, then open the {thing}."
        "|We should cover the {thing} with a test before we touch it again."
        "|A restart hides the problem for roughly {n} hours."
        "|The logs show a timeout, but no request ever reaches the {thing}."
        "|This blocks {n} other tasks, so it should go into the next release.",
    ),
    "de": Language(
        "{thing} {verb}",
        "reparieren|ergänzen|aktualisieren|entfernen|verbessern|prüfen",
        "Anmeldeseite|Suche|Fehlermeldung|Zwischenspeicherung|Übersetzung|Größenbeschränkung|Konfiguration",
        "Die {thing} schlägt etwa bei jedem {n}. Lauf fehl.|Seit der letzten Version ist die {thing} spürbar langsamer."
        "|Nach {n} Minuten läuft die Sitzung ab, obwohl sie gültig sein müsste.|Für die {thing} fehlt noch ein Test.",
    ),
    "ja": Language(
        "{thing}を{verb}",
        "修正|追加|更新|削除|改善|確認",
        "ログイン画面|検索機能|エラーメッセージ|キャッシュ|設定ファイル|再試行の処理|ビルド手順",
        "{thing}は{n}回に一度ほど失敗します。|前回のリリース以降、{thing}の応答が遅くなりました。"
        "|{n}分ほど待ってから{thing}を開くと再現します。|変更の前に{thing}のテストを書く必要があります。",
        space="",
    ),
    "ru": Language(
        "{verb} {thing}",
        "Исправить|Добавить|Обновить|Удалить|Улучшить|Проверить",
        "страницу входа|поиск|сообщение об ошибке|кэш|файл настроек|сценарий сборки|экспорт",
        "Ошибка возникает примерно в {n} запусках из ста.|После выпуска нужно ещё раз проверить {thing}."
        "|Чтобы повторить, подождите {n} мин. и откройте {thing}.|Перезапуск лишь ненадолго скрывает проблему.",
    ),
}


class Writer:
    def __init__(self, dice: Dice, language: str, length: int) -> None:
        self._dice, self._length = dice, length
        words = LANGUAGES[language]
        self._title, self._space = words.title, words.space
        self._verbs = words.verbs.split("|")
        self._things = words.things.split("|")
        self._sentences = words.sentences.split("|")

    def title(self) -> str:
        return self._title.format(verb=self._dice.pick(self._verbs), thing=self._dice.pick(self._things))

    def sentence(self) -> str:
        return self._dice.pick(self._sentences).format(thing=self._dice.pick(self._things), n=self._dice.between(5, 30))

    def body(self) -> str:
        """Exactly the length that was asked for, with no sentence twice until all have been used."""
        parts: list[str] = []
        size, thing = 0, self._dice.pick(self._things)
        while size <= self._length:
            for sentence in self._dice.shuffled(self._sentences):
                parts.append(sentence.format(thing=thing, n=self._dice.between(5, 30)))
                size += len(parts[-1] + self._space)
        text = self._space.join(parts)[: self._length]
        return text[:-1] + "." if text.endswith(" ") else text
