package dev.weir.recipe.extract;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Knows the texts that pages show while a value has yet to load. */
final class LoadingTexts {
  private static final int LONGEST = 60;

  private static final String WORDS =
      "loading|please wait|fetching|searching|lädt|wird geladen|laden|chargement|cargando|carregando"
          + "|caricamento|ładowanie|načítání|laddar|yükleniyor|memuat|загрузка|завантаження"
          + "|加载中|正在加载|載入中|読み込み中|로딩 ?중|불러오는 중|กำลังโหลด|đang tải|جار[يٍ]? التحميل";

  /** As in "Loading", or "Price: loading…". */
  private static final Pattern BARE = Pattern.compile("(?iu)(" + WORDS + ")[\\s.…!]*");

  private static final Pattern DOTTED =
      Pattern.compile("(?iu)(.*\\P{L})?(" + WORDS + ")(\\P{L}.*)?(\\.\\.\\.|…)");

  /** As in "--", "$0.00", "{{ price }}", "undefined" or "Loading prices". */
  private static final Pattern BLANK =
      Pattern.compile(
          "(?iu)[^\\p{L}\\p{N}]*(0[^\\p{L}\\p{N}]*+)*+|.*(\\{\\{.*}}|\\b(undefined|NaN)\\b).*|("
              + WORDS
              + ")\\P{L}.*");

  private LoadingTexts() {}

  /** One among many other values is more likely a title, or a widget's hidden spinner. */
  static Optional<String> loading(List<String> texts) {
    List<String> loading =
        texts.stream().filter(text -> matches(BARE, text) || matches(DOTTED, text)).toList();
    return 2 * loading.size() >= texts.size() ? loading.stream().findFirst() : Optional.empty();
  }

  /** Whether it may be a placeholder, though it may also be the real value. */
  static boolean isBlank(String text) {
    return matches(BLANK, text);
  }

  private static boolean matches(Pattern pattern, String text) {
    return text.length() <= LONGEST && pattern.matcher(text.strip()).matches();
  }
}
