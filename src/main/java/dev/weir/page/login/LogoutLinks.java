package dev.weir.page.login;

import dev.weir.page.chain.OriginHeaders;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.recipe.value.Paging;
import dev.weir.stage.job.PageTask;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** Knows the links that end a session, which a crawl must not try out. */
public final class LogoutLinks {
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

  /** Whether a crawl that may be logged in has come to such a link. */
  public static boolean isOne(PageTask task, WorkSettings settings) {
    return task.pagedBy(Paging.Kind.LINK)
        && (settings.site(task.queue()).hasCredentials()
            || task.mayHaveLoggedIn()
            || OriginHeaders.hasSecrets(settings.headers())
            || OriginHeaders.hasSecrets(task.job().lineage().request().headers()))
        && logsOut(task.url().http());
  }

  private static boolean logsOut(HttpUrl http) {
    String query = http.query();
    return PATH.matcher(http.encodedPath()).find()
        || (query != null && QUERY.matcher(query).find());
  }
}
