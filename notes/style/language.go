package style

import (
	"strings"
	"unicode"
)

// isEnglish weighs a paragraph's common words. Notes are too short for a statistical detector,
// and the choice is only between English and anything else.
func isEnglish(p paragraph) bool {
	var english, foreign, unknown int
	for _, w := range p {
		switch {
		case !w.prose || w.quoted:
		case strings.ContainsFunc(w.text, isUnspacedScript):
			foreign += len(w.text) / len("字字")
			foreign++
		case isForeignWord(w.lower) && (w.plain() || w.text == w.lower), strings.ContainsFunc(w.text, isForeignLetter):
			foreign++
		case isEnglishWord(w.lower):
			english++
		case w.plain() && len(w.text) > 2:
			unknown++
		}
	}
	if foreign > 0 {
		return english > foreign
	}
	// A few words without a clue either way, such as "Dark theme", are taken for English.
	const maxUnknown, unknownPerClue = 2, 8
	return unknown <= maxUnknown+unknownPerClue*english
}

func isForeignLetter(r rune) bool {
	return r > unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsMark(r))
}

// isUnspacedScript is true for scripts in which one run of letters holds many words.
func isUnspacedScript(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func isEnglishWord(w string) bool {
	if _, ok := verbs()[w]; ok {
		return true
	}
	return isCommonEnglish(w) || len(w) > 5 &&
		(strings.HasSuffix(w, "ed") || strings.HasSuffix(w, "ly") || strings.HasSuffix(w, "ing"))
}

// isCommonEnglish leaves out words that other languages share, such as "a", "in", "no" and "bug".
var isCommonEnglish = wordSet(`the and for with when where which that this these those from into to of on by at
	is are were be been has have had not now new can could should must will would may it its they their you your we
	or if than then longer more less only all any some after before while without instead also again about
	faster slower better default required please see here there what how does other between during up out
	issue feature changes memory leak wrong missing broken users improvement improvements speedup settings behavior`)

// isForeignWord has the function words and changelog verbs of languages in the Latin script.
var isForeignWord = wordSet(`
	der das und ist nicht mit von bei beim ein eine einen einem wird werden wurde jetzt auf im zum zur dem den des
	fehler behoben behebt neue neuer neues entfernt aktualisiert verbessert
	le la les un une du et est pas pour dans avec sur lors au aux qui ne ajout ajoute nouvelle nouveau suppression
	de el los las una del que para por con se al en es ahora cuando corrige corregido agrega agregado nueva nuevo soporte
	um uma da dos na ao em com foi agora quando corrigido adiciona adicionado erro suporte
	il di che della nel gli corretto aggiunto aggiunta risolto errore
	het een van niet voor bij wordt zijn opgelost toegevoegd fout
	och att inte ikke og til som
	nie dla jest przy oraz naprawiono dodano poprawiono
	yang untuk dan pada dengan tidak bir ve ile ja ei korjattu`)
