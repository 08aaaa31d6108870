// Tunes a small device, or picks from a catalog, with libcurl, a device token and fixed buffers. See README.md.
#include <curl/curl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// A reply or an answer holds two options. That is room for the longest ids, or for about 50 dials.
enum { TEXT_BYTES = 4096, TRIES = 3, TIMEOUT_SECONDS = 10 };

#define NEXT "?fields=done,question"

static CURL *curl;
static const char *user_url;
static char reply[TEXT_BYTES];

static _Noreturn void fail(const char *message) {
  fprintf(stderr, "%s\n", message);
  exit(EXIT_FAILURE);
}

// Taking fewer bytes than were given makes libcurl fail the request.
static size_t collect(char *bytes, size_t size, size_t count, void *unused) {
  (void)unused;
  size_t used = strlen(reply), added = size * count;
  if (added >= sizeof reply - used) return 0;
  memcpy(reply + used, bytes, added);
  reply[used + added] = '\0';
  return added;
}

static void post(const char *route, const char *body) {
  char url[TEXT_BYTES];
  if (snprintf(url, sizeof url, "%s/%s", user_url, route) >= TEXT_BYTES) fail("The URL is too long.");
  curl_easy_setopt(curl, CURLOPT_URL, url);
  curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body);
  for (int tries = 1;; tries++) {
    reply[0] = '\0';
    CURLcode code = curl_easy_perform(curl);
    if (code == CURLE_OK) break;
    if (tries == TRIES) fail(curl_easy_strerror(code));
  }
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  if (status != 200) fail(reply);
}

// What follows the JSON value that starts here. The service puts no spaces between values.
static const char *skip(const char *json) {
  for (int depth = 0; *json; json++) {
    if (depth == 0 && strchr(",:]}", *json)) break;
    if (*json == '{' || *json == '[') depth++;
    if (*json == '}' || *json == ']') depth--;
    if (*json != '"') continue;
    for (json++; *json && *json != '"'; json++)
      if (*json == '\\' && json[1]) json++;
    if (!*json) break;
  }
  return json;
}

// The value of an object's member, or NULL. `name` has its quotes.
static const char *member(const char *object, const char *name) {
  if (!object || *object != '{') return NULL;
  while (*object == '{' || *object == ',') {
    const char *key = object + 1, *colon = skip(key);
    if (*colon != ':') break;
    if (strncmp(key, name, strlen(name)) == 0) return colon + 1;
    object = skip(colon + 1);
  }
  return NULL;
}

// Prints an item's id, or a setting's values. This is where a device would apply the setting.
static void show(const char *before, const char *option) {
  const char *id = member(option, "\"id\""), *values = member(option, "\"values\"");
  if (id) printf("%s%.*s", before, (int)(skip(id) - id) - 2, id + 1);
  else if (values) printf("%s%.*s", before, (int)(skip(values) - values), values);
  else fail("The reply has an option that cannot be read.");
}

// The next question's two options as a JSON array, or NULL once there is no more to ask.
static const char *next_options(void) {
  const char *done = member(reply, "\"done\"");
  return done && *done == 't' ? NULL : member(member(reply, "\"question\""), "\"options\"");
}

// Counts from 0. Gives -1 when the input ends.
static int read_choice(void) {
  for (int key; (key = getchar()) != EOF;)
    if (key == '1' || key == '2') return key - '1';
  return -1;
}

// The id lets `post` send an answer again without its counting twice.
static void answer(const char *options, int chosen) {
  static int count;
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  char body[TEXT_BYTES + 128];
  snprintf(body, sizeof body, "{\"id\":\"%lld-%ld-%d\",\"type\":\"choice\",\"options\":%.*s,\"chosen\":%d}",
           (long long)now.tv_sec, now.tv_nsec, count++, (int)(skip(options) - options), options, chosen);
  post("answers" NEXT, body);
}

int main(int argc, char **argv) {
  const char *token = getenv("RATHER_TOKEN");
  if (argc != 2 || !token) fail("Usage: RATHER_TOKEN=... ask ORIGIN/v1/models/MODEL/users/USER");
  user_url = argv[1];
  if (curl_global_init(CURL_GLOBAL_DEFAULT) || !(curl = curl_easy_init())) fail("libcurl did not start.");
  struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
  headers = curl_slist_append(headers, "Prefer: return=minimal");
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
  // libcurl sends none by itself, and Cloudflare's Browser Integrity Check challenges such a request.
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "rather-c-example/1");
  curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
  curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, token);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)TIMEOUT_SECONDS);

  post("question" NEXT, "{}");
  for (const char *options; (options = next_options());) {
    show("Would you rather have (1) ", options + 1);
    show(" or (2) ", skip(options + 1) + 1);
    puts("?");
    fflush(stdout);
    int chosen = read_choice();
    if (chosen < 0) break;
    answer(options, chosen);
  }
  // An item's values may not fit the buffer, so they are only asked for where there is no id.
  post("best?fields=id", "{}");
  if (!member(reply, "\"id\"")) post("best?fields=values", "{}");
  show("Best for you: ", reply);
  puts("");

  curl_slist_free_all(headers);
  curl_easy_cleanup(curl);
  curl_global_cleanup();
  return EXIT_SUCCESS;
}
