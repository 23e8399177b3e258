/* Names may hold combining marks and joiners, and an accent may be one character or two. */
संख्या : type.
ศูนย์ : संख्या.
zéro : संख्या.
जोड़ : [संख्या -> संख्या -> संख्या].
زوج‌ها : [संख्या -> prop].
#backward règle.
règle : [(زوج‌ها 'é) -> (زوج‌ها (जोड़ 'é zéro))].

theorem ทฤษฎี : [(زوج‌ها ศูนย์) -> (زوج‌ها (जोड़ ศูนย์ zéro))] {
    intro supposé : (زوج‌ها ศูนย์).
    show (زوج‌ها ศูนย์) by supposé.
    apply règle.
}
