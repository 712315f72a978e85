// The four requests, and the kit's start.

#import <UIKit/UIKit.h>

#include <errno.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const int64_t kMainThreadPatience = NSEC_PER_SEC;
static NSString *const kNoResponse = @"the main thread does not respond";

/// Gives nil if the main thread does not finish in time. Work that has not begun by then never does.
static NSDictionary *OnMainThread(NSDictionary * (^work)(void)) {
  __block NSDictionary *result;
  __block atomic_bool abandoned = false;
  dispatch_semaphore_t done = dispatch_semaphore_create(0);
  dispatch_async(dispatch_get_main_queue(), ^{
    if (!atomic_load(&abandoned)) {
      result = work();
    }
    dispatch_semaphore_signal(done);
  });
  if (dispatch_semaphore_wait(done, dispatch_time(DISPATCH_TIME_NOW, kMainThreadPatience)) != 0) {
    atomic_store(&abandoned, true);
    return nil;
  }
  return result;
}

static NSMutableDictionary *BlankState(void) {
  return [@{
    @"version" : @1,
    @"active" : @NO,
    @"values" : [NSNull null],
    @"busy" : @NO,
    @"held" : @NO,
    @"unsettled" : @"",
    @"scrollers" : @[],
  } mutableCopy];
}

typedef NS_ENUM(NSInteger, Reading) {
  ReadingAlone,    ///< With the app's values.
  ReadingInSeries  ///< Without them, and compared with the reading before.
};

static NSDictionary *ReadState(Reading reading) {
  NSDictionary *state = OnMainThread(^NSDictionary * {
    NSMutableDictionary *reply = BlankState();
    TapsightSample *sample = [[TapsightSample alloc] init];
    UIApplication *app = UIApplication.sharedApplication;
    const BOOL busy = AppSays(@"busy", reply);
    NSString *change = reading == ReadingInSeries && sample.moved ? @"the layout is changing" : @"";
    reply[@"active"] = app != nil && app.applicationState == UIApplicationStateActive ? @YES : @NO;
    reply[@"busy"] = busy ? @YES : @NO;
    reply[@"held"] = gHeld ? @YES : @NO;
    reply[@"unsettled"] = sample.motion ?: busy ? @"the app says it is busy" : change;
    reply[@"scrollers"] = sample.scrollers;
    if (reading == ReadingAlone) {
      AddAppValues(reply);
    }
    return reply;
  });
  if (state != nil) {
    return state;
  }
  NSMutableDictionary *reply = BlankState();
  reply[@"fault"] = kNoResponse;
  reply[@"unsettled"] = kNoResponse;
  return reply;
}

static NSDictionary *Settle(NSTimeInterval patience) {
  const CFTimeInterval deadline = CACurrentMediaTime() + patience;
  CFTimeInterval quietSince = CACurrentMediaTime();
  NSString *cause = @"the wait was too short to tell";
  while (YES) {
    @autoreleasepool {
      NSString *motion = ReadState(ReadingInSeries)[@"unsettled"];
      const CFTimeInterval now = CACurrentMediaTime();
      if (motion.length > 0) {
        cause = motion;
        quietSince = now;
      }
      const BOOL quiet = now - quietSince >= kQuietTime;
      if (quiet || now >= deadline) {
        NSMutableDictionary *reply = [ReadState(ReadingAlone) mutableCopy];
        NSString *latest = reply[@"unsettled"];
        if (!quiet && latest.length == 0) {
          reply[@"unsettled"] = cause;
        }
        if (now >= deadline || latest.length == 0) {
          return reply;
        }
        cause = latest;
        quietSince = CACurrentMediaTime();
      }
      [NSThread sleepForTimeInterval:kSampleInterval];
    }
  }
}

static NSTimeInterval RequestedTime(NSDictionary *request, NSTimeInterval usual) {
  const NSTimeInterval year = 365 * 86400;  // Far from overflow, when counted in nanoseconds.
  id ms = request[@"ms"];
  return [ms isKindOfClass:[NSNumber class]] ? fmin(fmax([ms doubleValue] / 1000, 0), year) : usual;
}

static NSDictionary *Respond(NSDictionary *request) {
  id verb = request[@"do"];
  if ([verb isEqual:@"state"]) {
    return ReadState(ReadingAlone);
  }
  if ([verb isEqual:@"settle"]) {
    return Settle(RequestedTime(request, 5));
  }
  const BOOL hold = [verb isEqual:@"hold"];
  if (!hold && ![verb isEqual:@"release"]) {
    return @{@"version" : @1, @"fault" : @"the kit does not know this request"};
  }
  NSDictionary *reply = OnMainThread(^{
    return hold ? HoldUpdates(RequestedTime(request, 120)) : ReleaseUpdates();
  });
  return reply ?: @{@"holds" : @NO, @"fault" : kNoResponse};
}

__attribute__((constructor)) static void StartKit(void) {
  const char *path = getenv("TAPSIGHT_STATE_SOCKET");
  if (path == NULL || path[0] == '\0') {
    return;
  }
  @autoreleasepool {
    const int listener = ListenAt(path);
    if (listener >= 0) {
      Serve(listener, Respond);
    } else {
      NSLog(@"tapsight: cannot listen at %s: %s", path, strerror(errno));
    }
  }
  // A process that the app starts must not take the socket over.
  unsetenv("TAPSIGHT_STATE_SOCKET");
  unsetenv("DYLD_INSERT_LIBRARIES");
}
