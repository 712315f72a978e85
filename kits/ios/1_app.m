// What the app tells tapsight, through notifications: README.md. Main thread only.

#import <Foundation/Foundation.h>

static const NSUInteger kLargestState = 65536;

static BOOL gHeld;
static NSUInteger gLatestHold;

/// Posts a notification whose object is a dictionary for the observers to fill, and gives that dictionary. If an
/// observer raises, the cause becomes the reply's fault.
static NSDictionary *AskApp(NSString *name, NSMutableDictionary *reply) {
  NSMutableDictionary *answer = [NSMutableDictionary dictionary];
  @try {
    [NSNotificationCenter.defaultCenter postNotificationName:name object:answer];
  } @catch (NSException *exception) {
    reply[@"fault"] = [NSString stringWithFormat:@"an observer of %@ raised %@", name, exception];
  }
  return answer;
}

static BOOL AppSays(NSString *flag, NSMutableDictionary *reply) {
  id value = AskApp(@"TapsightStatus", reply)[flag];
  return [value isKindOfClass:[NSNumber class]] && [value boolValue];
}

static void AddAppValues(NSMutableDictionary *reply) {
  NSDictionary *values = AskApp(@"TapsightState", reply);
  if (values.count == 0 || reply[@"fault"] != nil) {
    return;
  }
  NSData *json = [NSJSONSerialization isValidJSONObject:values]
                     ? [NSJSONSerialization dataWithJSONObject:values options:0 error:NULL]
                     : nil;
  if (json == nil) {
    reply[@"fault"] = @"the values must be strings, finite numbers, booleans, arrays and dictionaries";
  } else if ([[NSString alloc] initWithData:json encoding:NSUTF8StringEncoding].length > kLargestState) {
    reply[@"fault"] = @"the values are over the limit of 65536 characters";
  } else {
    // A deep copy, since the reply is written on another thread while the app goes on changing its own objects.
    reply[@"values"] = [NSJSONSerialization JSONObjectWithData:json options:0 error:NULL] ?: [NSNull null];
  }
}

static NSDictionary *ReleaseUpdates(void) {
  NSMutableDictionary *reply = [NSMutableDictionary dictionary];
  reply[@"holds"] = gHeld || AppSays(@"holds", reply) ? @YES : @NO;
  if (gHeld) {
    gHeld = NO;
    AskApp(@"TapsightRelease", reply);
  }
  return reply;
}

/// A second hold only renews the time. The timer runs here, so that the hold ends even if tapsight has gone.
static NSDictionary *HoldUpdates(NSTimeInterval duration) {
  NSMutableDictionary *reply = [NSMutableDictionary dictionary];
  if (!gHeld && AppSays(@"holds", reply)) {
    gHeld = YES;
    AskApp(@"TapsightHold", reply);
  }
  reply[@"holds"] = gHeld ? @YES : @NO;
  const NSUInteger hold = ++gLatestHold;
  dispatch_after(dispatch_time(DISPATCH_TIME_NOW, (int64_t)(duration * NSEC_PER_SEC)), dispatch_get_main_queue(), ^{
    if (gHeld && hold == gLatestHold) {
      ReleaseUpdates();
    }
  });
  return reply;
}
