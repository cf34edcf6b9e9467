package dev.weir.page;

import dev.weir.url.Url;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** Knows the links that end a session, which a crawl must not try out. */
final class LogoutLinks {
  private static final String WORD =
      "(user[-_]?)?(log[-_]?(out|off)|sign[-_]?(out|off)|abmelden|ausloggen|deconnexion|uitloggen)";

  /** The path ends in the word, as in {@code /users/sign_out} or {@code /Logout.aspx}. */
  private static final Pattern PATH =
      Pattern.compile("(?i)[/:]" + WORD + "(\\.(php|aspx?|jsp|do|action|cgi|cfm))?/?(;[^/]*)?$");

  /** It is a parameter's name, or the action that a parameter names, as in {@code do=logout}. */
  private static final Pattern QUERY =
      Pattern.compile(
          "(?i)(^|&)("
              + WORD
              + "(=[^&]*)?|((do|a|act|action|cmd|op|mode|task|route)=([^&]*[./])?|title=[^&]*:)"
              + WORD
              + ")(&|$)");

  private LogoutLinks() {}

  static boolean isOne(Url url) {
    HttpUrl http = url.http();
    String query = http.query();
    return PATH.matcher(http.encodedPath()).find()
        || (query != null && QUERY.matcher(query).find());
  }
}
