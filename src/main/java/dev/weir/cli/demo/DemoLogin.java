package dev.weir.cli.demo;

import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A typical login: the form's token must match a cookie, and a session cookie follows. */
final class DemoLogin {
  private final String session = "session=" + UUID.randomUUID();

  DemoResponse form() {
    String token = UUID.randomUUID().toString();
    return DemoResponse.page(
            200,
            "Log in",
            """
        <form method="post" action="/login">
        <input type="hidden" name="token" value="%s">
        <label>User (reader) <input name="user"></label>
        <label>Password (bookworm) <input type="password" name="password"></label>
        <button>Log in</button>
        </form>"""
                .formatted(token))
        .with("Set-Cookie", "token=" + token + "; Path=/; HttpOnly");
  }

  DemoResponse submit(Map<String, String> form, List<String> cookies) {
    if (!cookies.contains("token=" + form.get("token"))
        || !"reader".equals(form.get("user"))
        || !"bookworm".equals(form.get("password"))) {
      return DemoResponse.page(
          403, "Not logged in", "<p>The user, password or token is wrong.</p>");
    }
    return DemoResponse.page(303, "Logged in", "")
        .with("Location", "/shelf")
        .with("Set-Cookie", session + "; Path=/; HttpOnly");
  }

  DemoResponse shelf(List<String> cookies) {
    if (!cookies.contains(session)) {
      return DemoResponse.page(403, "Not logged in", "<p><a href=\"/login\">Log in</a> first.</p>");
    }
    String books =
        Library.join(Library.page(Library.BOOKS, 2, 3), book -> "<li>" + book.title() + "</li>");
    return DemoResponse.page(200, "Your shelf", "<ul id=\"shelf\">\n" + books + "\n</ul>");
  }
}
