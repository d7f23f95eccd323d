import type { Catalogue } from './en.ts';

/** German, model-translated. No native speaker has reviewed it. */
export const de: Catalogue = {
  continue: 'Weiter',
  tryAgain: 'Erneut versuchen',
  close: 'Schließen',
  copy: 'Kopieren',
  copied: 'Kopiert',
  loading: 'Wird geladen…',
  newTab: '(öffnet einen neuen Tab)',
  progress: 'Fortschritt',
  wait: 'Verbleibende Wartezeit: {time}.',
  reconnecting: 'Die Verbindung wird wiederhergestellt… Bitte lassen Sie diese Seite geöffnet.',
  notSaved: 'Das konnte noch nicht gespeichert werden. Bitte versuchen Sie es erneut.',
  notYet: 'Bitte warten Sie einen Moment und versuchen Sie es dann erneut.',
  changed: 'Diese Seite hat sich inzwischen geändert. Bitte sehen Sie sie sich noch einmal an.',
  reload: 'Seite neu laden',
  tooLong: 'Dieser Text hat {count} Zeichen. Bitte kürzen Sie ihn auf {max}.',

  'preview.notice': 'Vorschau: Ihre Antworten zählen nicht.',
  'preview.restart': 'Neu beginnen',

  'consent.recipients':
    'Um Antworten zu erzeugen, können Ihre Nachrichten und Angaben gesendet werden an: {names}.',
  'consent.statements': 'Mit Ihrer Einwilligung bestätigen Sie:',
  'consent.agree': 'Ich willige in die Teilnahme ein',
  'consent.decline': 'Ich willige nicht ein',

  'survey.optional': '(freiwillig)',
  'survey.required': 'Bitte beantworten Sie diese Frage.',
  'survey.wrong': 'Frage {number}: Das ist nicht richtig. Bitte lesen Sie sie noch einmal.',
  'survey.notApplicable': 'Nicht anwendbar',
  'survey.choose': 'Bitte wählen…',
  'survey.clear': 'Meine Antwort entfernen',
  'survey.untouched': 'Noch nicht beantwortet',
  'survey.sliderEnds':
    '{min} bedeutet {low}, und {max} bedeutet {high}. Nutzen Sie die Pfeiltasten, oder wählen Sie mit der Leertaste die Mitte.',
  'survey.number': 'Bitte geben Sie eine Zahl in Ziffern ein, ohne Tausendertrennzeichen.',
  'survey.whole': 'Bitte geben Sie eine ganze Zahl ein.',
  'survey.min': 'Bitte geben Sie mindestens {min} ein.',
  'survey.max': 'Bitte geben Sie höchstens {max} ein.',
  'survey.other': 'Sonstiges',
  'survey.otherText': 'Bitte geben Sie an, was:',
  'survey.otherMissing': 'Bitte schreiben Sie Ihre Antwort in das Feld.',
  'survey.tickAny': 'Wählen Sie alles Zutreffende.',
  'survey.tickAtLeast': 'Wählen Sie mindestens {min}.',
  'survey.tickAtMost': 'Wählen Sie bis zu {max}.',
  'survey.tickBetween': 'Wählen Sie {min} bis {max}.',
  'survey.tickExactly': 'Wählen Sie {min}.',
  'survey.ticked': 'Sie haben {count} gewählt.',
  'survey.everyRow': 'Bitte beantworten Sie jede Zeile.',
  'survey.total': 'Summe: {sum} von {total}',
  'survey.wrongTotal': 'Ihre Zahlen ergeben {sum}. Sie müssen zusammen {total} ergeben.',
  'survey.length': 'Zeichen: {count} (mindestens {min})',
  'survey.tooShort': 'Bitte schreiben Sie mindestens {min} Zeichen.',

  'media.failed': 'Diese Datei wurde nicht geladen.',
  'media.captions': 'Untertitel',
  'media.description': 'Beschreibung',
  'media.playToEnd': 'Bitte spielen Sie die ganze Aufnahme ohne Sprünge ab, bevor Sie fortfahren.',

  'donation.amount': 'Höhe der Spende',
  'donation.charity': 'Organisation',
  'donation.summary': 'Sie spenden {gift} und behalten {rest}.',

  'chat.conversation': 'Gespräch',
  'chat.you': 'Sie',
  'chat.assistant': 'Assistent',
  'chat.partner': 'Ihr Gegenüber',
  'chat.typing': '{name} schreibt…',
  'chat.waiting': 'Warten auf eine Antwort…',
  'chat.message': 'Ihre Nachricht',
  'chat.send': 'Senden',
  'chat.sending': 'Wird gesendet…',
  'chat.noReply': 'Diesmal kann keine Antwort angezeigt werden. Bitte machen Sie weiter.',
  'chat.turnsNeeded': 'Noch zu sendende Nachrichten, bevor es weitergeht: {count}',
  'chat.turnsLeft': 'Verbleibende Nachrichten: {count}',
  'chat.finished': 'Dieser Chat ist beendet.',
  'chat.skip': 'Rest des Chats überspringen',
  'chat.skipTitle': 'Den Rest dieses Chats überspringen?',
  'chat.skipText':
    'Sie bleiben in der Studie und kommen zum nächsten Teil. Sie können nicht zu diesem Chat zurückkehren.',
  'chat.skipConfirm': 'Überspringen und fortfahren',
  'chat.skipCancel': 'Weiter chatten',
  'chat.failed':
    'Die Antwort ist nicht angekommen. Der Fehler liegt bei uns. Sie können es erneut versuchen oder die Studie verlassen und werden trotzdem bezahlt.',
  'chat.delayed':
    'Die Antwort dauert länger als vorgesehen. Das liegt an uns. Sie können warten oder die Studie verlassen und werden trotzdem bezahlt.',
  'chat.keepsFailing':
    'Der Chat schlägt immer wieder fehl, und wir können es nicht erneut versuchen. Das tut uns leid. Bitte verlassen Sie die Studie: Sie werden trotzdem bezahlt.',
  'chat.leave': 'Mit Vergütung verlassen',
  'chat.lobby':
    'Wir suchen ein Gegenüber für Sie. Bitte lassen Sie diese Seite geöffnet. Falls niemand kommt, werden Sie trotzdem bezahlt.',
  'chat.waitingForOthers': 'Wir warten auf die anderen…',
  'chat.groupLobby':
    'Wir warten auf weitere Teilnehmende. Bitte lassen Sie diese Seite geöffnet. Falls niemand kommt, werden Sie trotzdem bezahlt.',
  'chat.restOfGroup':
    'Wir warten auf den Rest Ihrer Gruppe. Bitte lassen Sie diese Seite geöffnet. Falls die anderen nicht kommen, werden Sie trotzdem bezahlt.',
  'chat.longestWait': 'Längste Wartezeit in Minuten: {minutes}.',
  'chat.continues': 'Hier geht das Gespräch weiter.',
  'chat.youAre': 'Sie ({name})',
  'chat.round': 'Runde {round} von {total}:',
  'chat.submitted': 'Sie (sichtbar, sobald alle geschrieben haben)',
  'chat.predecessor': 'Die Person vor Ihnen',
  'chat.left': '{name} hat den Chat verlassen.',
  'chat.joined': '{name}: Eine neue Person hat diesen Platz übernommen.',
  'chat.standIn': '{name} hat den Chat verlassen. Ab hier schreibt eine KI unter diesem Namen.',
  'chat.standInName': '{name} (eine KI)',
  'chat.youJoined': 'Sie kommen hier für eine Person dazu, die gegangen ist.',
  'chat.youLeft': 'Ihre Zeit ist abgelaufen, daher ging der Chat ohne Sie weiter.',
  'chat.absent': '{name} ist diesmal nicht dabei.',
  'chat.youAbsent': 'Ihre Gruppe hat ohne Sie weitergemacht. Sie können mit der Studie fortfahren.',
  'chat.report': 'Melden',
  'chat.reportTitle': 'Diese Nachricht melden?',
  'chat.reportText':
    'Das Forschungsteam wird gebeten, sie zu lesen. Niemand in diesem Chat erfährt davon. Sie können die Studie auch jederzeit beenden.',
  'chat.reportConfirm': 'Nachricht melden',
  'chat.reportCancel': 'Zurück zum Chat',
  'chat.reported': 'Gemeldet. Vielen Dank.',
  'chat.reportRequest': 'Ich melde Nachricht {number} meines Chats.',
  'generate.waiting': 'Einen Moment, bitte…',

  'persuade.lobby': 'Warten auf die nächste Person. Bitte lassen Sie diese Seite geöffnet.',
  'persuade.participant': 'Teilnehmende Person',
  'persuade.brief': 'Ihre vertrauliche Anweisung',
  'persuade.replyTime': 'Minuten, die Sie für jede Antwort haben: {minutes}',
  'persuade.held': 'Geführte Chats: {count} von {total}',
  'persuade.begin': 'Jemand ist da. Bitte schreiben Sie die erste Nachricht.',
  'persuade.away':
    'Ihre Antwortzeit ist abgelaufen, daher ging dieser Chat ohne Sie weiter. Sie treffen erst wieder jemanden, wenn Sie bestätigen, dass Sie da sind.',
  'persuade.back': 'Ich bin da',
  'persuade.finish': 'Keine weiteren Chats',
  'persuade.finishTitle': 'Keine weiteren Chats führen?',
  'persuade.finishText': 'Sie treffen niemanden mehr und kommen zum nächsten Teil der Studie.',
  'persuade.finishConfirm': 'Beenden und fortfahren',
  'persuade.finishCancel': 'Weiter warten',

  'debrief.title': 'Worum es in dieser Studie ging',
  'debrief.yours': 'Zu Ihrer eigenen Teilnahme',
  'debrief.erase': 'Auf der letzten Seite können Sie Ihre Daten löschen lassen.',

  'stop.open': 'Abbrechen',
  'stop.title': 'Die Studie abbrechen?',
  'stop.text':
    'Die Studie endet jetzt für Sie, und Sie können sie nicht fortsetzen. Danach erklären wir, worum es ging, und geben Ihnen Ihren Code.',
  'stop.data':
    'Ein Abbruch löscht Ihre bisherigen Angaben nicht. Das können Sie auf der nächsten Seite wählen.',
  'stop.keep': 'Wenn Sie jetzt abbrechen, erhalten Sie {amount}.',
  'stop.loseFee': 'Sie verzichten auf {amount} der Vergütung für den Abschluss.',
  'stop.loseBonus':
    'Sie verzichten auf einen etwaigen Bonus aus den Teilen, die Sie nicht abgeschlossen haben.',
  'stop.confirm': 'Studie abbrechen',
  'stop.cancel': 'In der Studie bleiben',

  'help.open': 'Hilfe',
  'help.title': 'Das Forschungsteam um Hilfe bitten',
  'help.text':
    'Diese Nachricht geht an das Forschungsteam, nicht an Ihr Gegenüber im Chat. Das Team kann vielleicht nicht sofort antworten. Die Antwort erscheint hier.',
  'help.message': 'Ihre Nachricht an das Forschungsteam',
  'help.researcher': 'Forschungsteam',
  'help.answered': 'Das Forschungsteam hat geantwortet.',
  'help.read': 'Antwort lesen',

  'busy.title': 'Bitte warten Sie einen Moment',
  'busy.text':
    'Gerade nehmen viele Personen teil. Bitte lassen Sie diese Seite geöffnet: Die Studie beginnt von selbst, sobald Sie an der Reihe sind.',
  'countdown.left': 'Verbleibende Zeit: {time}',
  'countdown.soon': 'Die Zeit für diese Seite ist gleich um.',
  'countdown.off': 'Ich brauche mehr Zeit',
  'early.title': 'Für diesen Teil ist es noch zu früh',
  'early.text': 'Bitte kommen Sie ab {time} wieder.',
  'paused.title': 'Diese Studie pausiert',
  'paused.text': 'Zurzeit nimmt sie niemanden neu auf. Bitte versuchen Sie es später noch einmal.',

  'exit.completed.title': 'Vielen Dank für Ihre Teilnahme',
  'exit.completed.text': 'Sie haben die Studie abgeschlossen, und Ihre Antworten sind gespeichert.',
  'exit.embedded.title': 'Dieser Teil ist abgeschlossen',
  'exit.embedded.text':
    'Ihre Antworten sind gespeichert. Bitte lesen Sie das Folgende und fahren Sie dann unten fort.',
  'exit.screened-out.title': 'Diese Studie passt nicht zu Ihnen',
  'exit.screened-out.text': 'Aufgrund Ihrer Antworten endet die Studie hier. Vielen Dank für Ihre Zeit.',
  'exit.withdrew.title': 'Sie haben die Studie abgebrochen',
  'exit.withdrew.text': 'Das ist völlig in Ordnung. Vielen Dank für Ihre Zeit.',
  'exit.timed-out.title': 'Ihre Zeit ist abgelaufen',
  'exit.timed-out.text': 'Die Studie wurde beendet, weil es eine Weile keine Aktivität gab.',
  'exit.technical-failure.title': 'Die Studie wurde wegen eines Fehlers beendet',
  'exit.technical-failure.text':
    'Das tut uns leid. Der Fehler lag bei uns, und Sie haben nichts falsch gemacht.',
  'exit.no-partner.title': 'Wir haben kein Gegenüber für Sie gefunden',
  'exit.no-partner.text': 'Das tut uns leid, und danke fürs Warten. Sie haben nichts falsch gemacht.',
  'exit.released.title': 'Das Forschungsteam hat Ihre Teilnahme beendet',
  'exit.released.text': 'Sie müssen nichts weiter tun. Vielen Dank für Ihre Zeit.',
  'exit.no-consent.title': 'Sie haben sich gegen die Teilnahme entschieden',
  'exit.no-consent.text': 'Vielen Dank für Ihr Interesse. Wir haben nichts über Sie gespeichert.',
  'exit.full.title': 'Diese Studie ist voll',
  'exit.full.text': 'Es gibt keine freien Plätze mehr. Vielen Dank für Ihr Interesse.',
  'exit.ineligible.title': 'Sie können an dieser Studie nicht teilnehmen',
  'exit.ineligible.text':
    'Wer teilnehmen kann, hängt von früheren Studienteilnahmen ab. Vielen Dank für Ihr Interesse.',
  'exit.wrong-device.title': 'Bitte nutzen Sie ein anderes Gerät',
  'exit.wrong-device.text':
    'Diese Studie funktioniert auf dieser Art von Gerät nicht. Öffnen Sie denselben Link auf einem dieser Geräte:',
  'exit.readFirst': 'Bitte lesen Sie zuerst die Aufklärung. Ihr Code steht darunter.',
  'exit.code': 'Ihr Code',
  'exit.codeText':
    'Geben Sie diesen Code auf der Website ein, von der Sie gekommen sind, falls sie danach fragt.',
  'exit.pay': 'Ihre Vergütung: {amount}',
  'exit.unpaid': 'Wenn die Studie auf diese Weise endet, gibt es keine Bezahlung.',
  'exit.redirect': 'Zurück zur Website, von der Sie gekommen sind',
  'exit.data': 'Ihre Daten',
  'exit.dataText':
    'Sie können Ihre Antworten und Nachrichten jetzt oder später löschen lassen, ohne Folgen für Ihre Vergütung. Bewahren Sie diesen privaten Link auf, und geben Sie ihn nicht weiter.',
  'exit.erase': 'Meine Daten löschen…',

  'device.desktop': 'Desktop-Computer oder Laptop',
  'device.tablet': 'Tablet',
  'device.phone': 'Smartphone',

  'erase.title': 'Ihre Daten löschen?',
  'erase.text':
    'Damit werden Ihre Antworten und Nachrichten endgültig entfernt. Wir behalten nur, in welcher Gruppe Sie waren, wie die Studie für Sie endete und was wir brauchen, um Sie zu bezahlen. Ihre Vergütung bleibt gleich.',
  'erase.keep': 'Wenn Ihre Daten in der Studie bleiben sollen, schließen Sie einfach diese Seite.',
  'erase.confirm': 'Meine Daten löschen',
  'erase.doneTitle': 'Ihre Daten wurden gelöscht',
  'erase.doneText': 'Ihre Antworten und Nachrichten sind entfernt, und Ihre Vergütung bleibt gleich.',

  'action.title': 'Sie haben einen Link aus einer Studie geöffnet',
  'action.text': 'Bitte fahren Sie fort, um die Seite dahinter zu sehen.',

  'unreachable.title': 'Die Studie ist nicht erreichbar',
  'unreachable.text':
    'Vielleicht blockiert Ihr Netzwerk sie, oder unser Server ist ausgefallen. Diese Seite versucht es weiter. Sie können denselben Link auch in einem anderen Netzwerk öffnen, etwa über mobile Daten.',
  'unreachable.contact': 'Falls das so bleibt, schreiben Sie bitte an {contact}.',
  'unreachable.recruiter':
    'Falls das so bleibt, wenden Sie sich bitte über die Seite, die Sie hierher geschickt hat, an das Forschungsteam.',

  'problem.bad-link.title': 'Dieser Link ist unvollständig',
  'problem.bad-link.text':
    'Bitte gehen Sie zurück zur Website, von der Sie gekommen sind, und öffnen Sie die Studie von dort.',
  'problem.other-browser.title': 'Sie haben diese Studie in einem anderen Browser begonnen',
  'problem.other-browser.text':
    'Bitte kehren Sie zu diesem Browser zurück, oder öffnen Sie den vollständigen Link auf der Website, von der Sie gekommen sind.',
  'problem.not-found.title': 'Wir finden diese Seite nicht',
  'problem.not-found.text': 'Bitte prüfen Sie, ob Sie den ganzen Link kopiert haben.',
  'problem.replaced.title': 'Die Studie ist in einem anderen Tab geöffnet',
  'problem.replaced.text':
    'Machen Sie in diesem anderen Tab weiter, oder laden Sie diese Seite neu, um hier fortzufahren.',
  'problem.other.title': 'Etwas ist schiefgelaufen',
  'problem.other.text':
    'Was Sie bisher gesendet haben, ist gespeichert. Bitte laden Sie die Seite neu, um fortzufahren.',
};
