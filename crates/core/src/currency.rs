//! Currencies, by ISO 4217 code, symbol or name.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Unreadable, names};

const CODES: &str = "AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB \
    BRL BSD BTN BWP BYN BZD CAD CDF CHF CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB \
    EUR FJD FKP GBP GEL GHS GIP GMD GNF GTQ GYD HKD HNL HTG HUF IDR ILS INR IQD IRR ISK JMD JOD \
    JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP \
    MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON \
    RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SYP SZL THB TJS TMT TND TOP TRY \
    TTD TWD TZS UAH UGX USD UYU UZS VES VND VUV WST XAF XCD XCG XOF XPF YER ZAR ZMW ZWG";

/// The currencies that ISO 4217 divides into thousandths.
const WITH_THREE_DECIMALS: [&str; 7] = ["BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"];

/// Signs and names, and the currencies that use them. The first of those is meant unless the
/// budget is in another of them; `?` first means that there is no usual reading.
const SIGNS: &[(&str, &str)] = &[
    ("$ dollar dollars", "USD AUD CAD HKD NZD SGD TWD MXN ARS CLP COP UYU BND FJD JMD"),
    ("¥", "JPY CNY"),
    ("円 yen jp¥", "JPY"),
    ("元 yuan", "CNY TWD"),
    ("rmb cn¥", "CNY"),
    ("€ euro euros", "EUR"),
    ("£ pound pounds", "GBP EGP"),
    ("us$", "USD"),
    ("a$ au$", "AUD"),
    ("c$ ca$", "CAD"),
    ("s$ sg$", "SGD"),
    ("hk$", "HKD"),
    ("nz$", "NZD"),
    ("nt$", "TWD"),
    ("mx$ mex$", "MXN"),
    ("r$ reais", "BRL"),
    ("₩ won 원", "KRW"),
    ("₹ rs rupee rupees", "INR PKR LKR NPR"),
    ("฿ baht", "THB"),
    ("₫ dong", "VND"),
    ("₺ lira", "TRY"),
    ("₪ shekel shekels", "ILS"),
    ("₱", "PHP"),
    ("₽", "RUB"),
    ("₴", "UAH"),
    ("zł zl zloty złoty zlotys", "PLN"),
    ("kč", "CZK"),
    ("ft forint", "HUF"),
    ("rp rupiah", "IDR"),
    ("rm ringgit", "MYR"),
    ("bd", "BHD"),
    ("jd", "JOD"),
    ("kd", "KWD"),
    ("dt", "TND"),
    ("dinar dinars", "? BHD DZD IQD JOD KWD LYD RSD TND"),
    ("franc francs", "CHF XOF XAF XPF"),
    ("kr krona kronor krone kroner", "? SEK NOK DKK ISK"),
    ("peso pesos", "? MXN ARS CLP COP PHP UYU DOP CUP"),
];

/// The countries whose currency's code does not begin with their own.
const SHARED: &[(&str, &str)] = &[
    (
        "EUR",
        "AD AT AX BE BG CY DE EE ES FI FR GF GP GR HR IE IT LT LU LV MC ME MQ MT NL PT RE SI SK SM VA XK YT",
    ),
    ("USD", "AS EC FM GU MH PR PW SV TL VG VI"),
    ("CHF", "LI"),
    ("DKK", "FO GL"),
    ("GBP", "GG IM JE"),
    ("XAF", "CF CG CM GA GQ TD"),
    ("XCD", "AG AI DM GD KN LC MS VC"),
    ("XOF", "BF BJ CI GW ML NE SN TG"),
    ("XPF", "NC PF WF"),
];

/// An ISO 4217 currency.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Currency(&'static str);

impl Currency {
    /// The US dollar, which is the currency of model prices.
    pub const USD: Self = Self("USD");

    /// ISO 4217's code for no currency. An importer reads an amount with it to find out whether the
    /// amount names one.
    #[doc(hidden)]
    pub const NONE: Self = Self("XXX");

    /// The currency of a country, by its two-letter ISO 3166 code.
    #[doc(hidden)]
    pub fn of_country(country: &str) -> Option<Self> {
        let shared = SHARED.iter().find(|(_, users)| users.split(' ').any(|user| user == country));
        let own = || CODES.split(' ').find(|code| code[..2] == *country && !code.starts_with('X'));
        shared.map(|(code, _)| *code).or_else(own).map(Self)
    }

    /// The three-letter code, such as `EUR`.
    pub fn code(self) -> &'static str {
        self.0
    }

    /// How many decimals are shown of an amount that is not whole.
    #[doc(hidden)]
    pub fn decimals(self) -> u32 {
        if WITH_THREE_DECIMALS.contains(&self.0) { 3 } else { 2 }
    }

    fn from_code(code: &str) -> Option<Self> {
        CODES.split(' ').find(|known| known.eq_ignore_ascii_case(code)).map(Self)
    }

    /// Reads a lower-case sign, name or code. `Err` says why not, to follow the typed text.
    pub(crate) fn from_sign(sign: &str, home: Self) -> Result<Self, String> {
        let listed = SIGNS.iter().find(|(signs, _)| signs.split(' ').any(|known| known == sign));
        let Some((_, users)) = listed else {
            return Self::from_code(sign.trim_matches(['$', '€', '£', '¥'])).ok_or_else(|| {
                "is not an amount of money; write a number and a currency, like 12.50 EUR".into()
            });
        };
        match users.split(' ').next() {
            _ if users.split(' ').any(|code| code == home.0) => Ok(home),
            Some(usual) if usual != "?" => Ok(Self(usual)),
            _ => Err(format!("is ambiguous: name the currency by its code ({})", &users[2..])),
        }
    }
}

impl FromStr for Currency {
    type Err = Unreadable;

    fn from_str(typed: &str) -> Result<Self, Unreadable> {
        Self::from_sign(&names::plain(typed), Self::USD)
            .map_err(|_| Unreadable::new(typed, "is not a currency; use a code like EUR"))
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl Serialize for Currency {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0)
    }
}

impl<'de> Deserialize<'de> for Currency {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let code = String::deserialize(deserializer)?;
        Self::from_code(&code).ok_or_else(|| serde::de::Error::custom("unknown currency"))
    }
}
