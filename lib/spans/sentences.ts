/** Words that sentences need and names rarely have: pronouns, articles, auxiliaries and question words. */
const SENTENCE_WORDS = new Set(
  `i me my mine we our you your he him his she her they them their it this that these those a an the am is are was were
  be been has have had do does did can could will would should must not what who whom why how when where which please
  ich mich mir mein meine meinen du dein wir ist sind bin habe hat nicht ein eine einen der das wie warum bitte
  je moi mon mes tu vous nous est suis sont une le les pas quel quelle pourquoi
  yo mi mis soy estoy es está tengo tiene una el qué cómo cuál eu meu minha sou estou tenho uma não io mio mia sono ho è
  ik mijn heb een het niet jestem mam mój moje jest ben benim saya aku tôi bạn
  я меня мне мой моя мои моё ты вы мы он она это не что как почему пожалуйста мене мені мій що
  أنا أنت هل ما ماذا كيف لدي عندي أريد אני שלי אתה מה איך יש मैं मुझे मेरा मेरी मेरे आप है हैं हूँ क्या कैसे
  나는 저는 내 제 나의 저의`.split(/\s+/),
);

/** The same where such words join their neighbours: Chinese, Japanese, Korean and Thai. */
const JOINED_SENTENCE_WORDS =
  /(?<!自)我|(?<!迷)你|[您她吗嗎呢]|什[么麼]|怎[么麼]|如何|(?<![申邀])[请請](?!求)|是(?!否)|了$|[私僕]は|私の|です|ます|ました|ください|[\p{sc=Han}\p{sc=Katakana}][はが]|(?:니다|세요|[어아해까나]요|줘)(?:\s|$)|ฉัน|ผม|ครับ|ค่ะ|ไหม/u;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const SENTENCE_MARKS = /[\n\r。！？，；¿¡؟।…]|[?!](?:\s|$)|\p{L}['’](?:m|re|ve|ll|d|t)\b/u;
const CLAUSE_MARKS = /[,;،]\s|[\p{Ll}\p{Lo}\d]{3}\.(?:\s|$)/u;
/** `{model!r}` in a template, which stands where the user's words would. */
const PLACEHOLDERS = /\{[\w.[\]!:*?]{0,60}\}/g;

const MAX_WORDS = 4;
const MAX_TITLE_WORDS = 6;
const MAX_UNSPACED_WORDS = 5;
const segmenter = new Intl.Segmenter("und", { granularity: "word" });

function isTitle(words: string[]): boolean {
  const capitalized = words.filter((word) => /^\p{Lu}/u.test(word) && /\p{Ll}|^.{1,4}$/u.test(word));
  return capitalized.length > words.length / 2 && !words.some((word) => /^\p{Ll}{4,}$/u.test(word));
}

export function hasSentenceWord(words: string[]): boolean {
  return words.some((word) => SENTENCE_WORDS.has(word.toLowerCase()));
}

/** Judged by shape alone, so a few bare words pass for a name. */
export function readsAsSentence(sent: string): boolean {
  const text = sent.replace(PLACEHOLDERS, "").trim();
  if (SENTENCE_MARKS.test(text) || JOINED_SENTENCE_WORDS.test(text)) return true;
  if (UNSPACED_SCRIPT.test(text)) {
    return [...segmenter.segment(text)].filter(({ isWordLike }) => isWordLike).length > MAX_UNSPACED_WORDS;
  }
  const words = text.split(/\s+|%20|\+(?=\p{L})/u).filter((word) => /[\p{L}\p{N}]/u.test(word));
  if (words.length > 2 && CLAUSE_MARKS.test(text)) return true;
  const telling = words.filter((word) => SENTENCE_WORDS.has(word.toLowerCase())).length;
  if (isTitle(words)) return words.length > MAX_TITLE_WORDS || telling > 1;
  return words.length > MAX_WORDS || telling > (words.length > 2 ? 0 : 1);
}
