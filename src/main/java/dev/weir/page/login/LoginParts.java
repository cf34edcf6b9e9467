package dev.weir.page.login;

import dev.weir.page.call.Call;
import dev.weir.page.call.Chain;
import dev.weir.page.read.PageReader;
import dev.weir.page.runtime.WorkContext;

/**
 * What all logins work with.
 *
 * @param pageChain takes a login's pages
 * @param network takes what those load in the browser
 */
record LoginParts(
    WorkContext work, LoginPages pages, Chain pageChain, Chain network, PageReader reader) {
  /** For the session of this call. */
  SessionCheck check(Account account, Call call) {
    return new SessionCheck(
        account, pages, new LoginRequests(work.settings(), account.login, call, pageChain));
  }
}
