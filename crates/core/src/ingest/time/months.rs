//! The names of months and weekdays.

use std::{collections::HashMap, sync::LazyLock};

use crate::domain::words;

/// A language a line, from January on; `/` parts the spellings of one month.
const MONTHS: [&str; 16] = [
    "january/jan february/feb march/mar april/apr may june/jun july/jul august/aug \
     september/sep/sept october/oct november/nov december/dec",
    "januar/jänner/jän februar märz/mär/mrz/maerz april mai juni juli august september oktober/okt \
     november dezember/dez",
    "janvier/janv février/févr/fév mars avril/avr mai juin juillet/juil août septembre octobre \
     novembre décembre",
    "enero/ene febrero marzo abril/abr mayo junio julio agosto/ago septiembre/setiembre octubre \
     noviembre diciembre/dic",
    "janeiro fevereiro março abril maio junho julho agosto setembro/set outubro/out novembro dezembro",
    "gennaio/gen febbraio marzo aprile maggio/mag giugno/giu luglio/lug agosto settembre ottobre/ott \
     novembre dicembre",
    "januari februari maart/mrt april mei juni juli augustus september oktober november december",
    "januari februari mars/marts april maj juni juli augusti september oktober november desember/des",
    "januari februari maret april mei juni juli agustus/agu september oktober november desember",
    "ocak/oca şubat/şub mart nisan/nis mayıs haziran/haz temmuz/tem ağustos/ağu eylül/eyl ekim/eki \
     kasım/kas aralık/ara",
    "stycznia/sty lutego/lut marca kwietnia/kwi maja czerwca/cze lipca/lip sierpnia/sie września/wrz \
     października/paź listopada/lis grudnia/gru",
    "ledna února března dubna května června července srpna září října listopadu prosince",
    "tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesäkuuta heinäkuuta elokuuta syyskuuta \
     lokakuuta marraskuuta joulukuuta",
    "января/январь/янв февраля/февраль/фев/февр марта/март/мар апреля/апрель/апр мая/май июня/июнь/июн \
     июля/июль/июл августа/август/авг сентября/сентябрь/сен/сент октября/октябрь/окт \
     ноября/ноябрь/ноя/нояб декабря/декабрь/дек",
    "січня лютого березня квітня травня червня липня серпня вересня жовтня листопада грудня",
    "一月 二月 三月 四月 五月 六月 七月 八月 九月 十月 十一月 十二月",
];

/// How they start, in English, German, French, Spanish, Portuguese, Italian, Dutch and Turkish.
const WEEKDAYS: &str = "mo di mi do fr sa so lun mar mer jeu ven mie jue vie seg ter qua qui sex gio \
    ma wo vr za zo paz car per cum";

static NUMBERS: LazyLock<HashMap<String, i8>> = LazyLock::new(|| {
    let months = MONTHS.iter().flat_map(|language| language.split(' ').zip(1..));
    months
        .flat_map(|(names, number)| names.split('/').map(move |name| (words::fold(name), number)))
        .collect()
});

pub fn number(name: &str) -> Option<i8> {
    NUMBERS.get(&words::fold(name)).copied()
}

/// Without a year beside them, `out`, `set`, `ago` and `may` are ordinary words.
pub fn is_unmistakable(name: &str) -> bool {
    let is_english = || MONTHS[0].split([' ', '/']).any(|known| known.eq_ignore_ascii_case(name));
    name.chars().count() > 3
        || is_english() && name != "may"
        || ["mai", "mei", "maj", "мая"].contains(&name.to_lowercase().as_str())
}

pub fn is_weekday(word: &str) -> bool {
    let word = words::fold(word);
    WEEKDAYS.split(' ').any(|start| word.starts_with(start))
}
