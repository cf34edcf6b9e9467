package dev.weir.page.login;

/** The site's answer shows that a login has not worked, or that it cannot be made. */
final class LoginFailed extends RuntimeException {
  LoginFailed(String why) {
    super(why, null, false, false);
  }
}
