package dev.weir.recipe.value;

import java.text.DecimalFormatSymbols;
import java.util.Arrays;
import java.util.Currency;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The signs and words that prices have in one language. */
final class Currencies {
  /** What shops write, where the JDK's locale data has only the sign or the full name. */
  private static final Map<String, String> EVERYDAY =
      Map.ofEntries(
          Map.entry("bg", "лв лева"),
          Map.entry("cs", "korun"),
          Map.entry("de", "Fr SFr Franken"),
          Map.entry("en", "Rs dollar dollars euro euros"),
          Map.entry("es", "euros pesos"),
          Map.entry("fr", "Fr euros"),
          Map.entry("hi", "Rs रू रुपये"),
          Map.entry("ja", "円"),
          Map.entry("ko", "원"),
          Map.entry("pt", "reais euros"),
          Map.entry("ro", "lei"),
          Map.entry("ru", "р руб рубль рубля рублей грн тенге тг"),
          Map.entry("th", "บาท"),
          Map.entry("tr", "TL"),
          Map.entry("uk", "грн"),
          Map.entry("vi", "đ đồng"),
          Map.entry("zh", "元 圓 块 RMB"));

  /**
   * Signs that mean money whatever the page's language. Those that are also units, such as Ft and
   * KM, are known only in their own.
   */
  private static final String WORLDWIDE =
      "kr Kr zł Kč RM Rp lei TL Ksh KSh KShs TSh USh S/ Bs Fr SFr Dhs Tk đ 円 元 圓 원 บาท руб грн лв"
          + " дин ден тг रू रु ر.س د.إ ج.م د.ك ر.ق ر.ع د.ب د.ا د.أ د.م د.ج د.ت د.ع د.ل ل.ل ل.س ر.ي"
          + " ريال ریال درهم جنيه دينار تومان";

  /** A regular expression for any one of those, with or without a last dot. */
  static final String FOREIGN =
      Stream.of(WORLDWIDE.split(" "))
          .map(Pattern::quote)
          .collect(Collectors.joining("|", "(?:", ")\\.?"));

  private Currencies() {}

  /** A regular expression for any one of them, with or without a last dot. */
  static String of(Locale locale) {
    // A bare language has no currency, so those of all its countries count: zł for pl, kr for sv.
    Stream<String> known =
        Arrays.stream(Locale.getAvailableLocales())
            .filter(l -> l.getLanguage().equals(locale.getLanguage()) && !l.getCountry().isEmpty())
            .flatMap(Currencies::inCountry)
            // A lone letter, as in 5K, more likely scales the number.
            .filter(word -> word.length() > 1);
    return Stream.concat(
            known, Stream.of(EVERYDAY.getOrDefault(locale.getLanguage(), "").split(" ")))
        .filter(word -> !word.isEmpty())
        .map(word -> word.replaceAll("\\p{Cf}", "").replaceFirst("\\.$", ""))
        .map(word -> Pattern.quote(word.replaceAll("\\p{Zs}", " ")))
        .distinct()
        .collect(Collectors.joining("|", "\\p{Sc}|(?iu:", ")\\.?"));
  }

  private static Stream<String> inCountry(Locale locale) {
    DecimalFormatSymbols symbols = DecimalFormatSymbols.getInstance(locale);
    return Stream.of(
        symbols.getCurrencySymbol(),
        symbols.getCurrency().getDisplayName(locale),
        Currency.getInstance("USD").getDisplayName(locale),
        Currency.getInstance("EUR").getDisplayName(locale));
  }
}
