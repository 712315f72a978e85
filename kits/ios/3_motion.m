// Whether one layer is moving in a way that will end. Main thread only.

#import <QuartzCore/QuartzCore.h>

#include <math.h>
#include <objc/runtime.h>
#include <string.h>

static const CFTimeInterval kQuietTime = 0.25;
static const CFTimeInterval kSampleInterval = 1.0 / 30;
static const CFTimeInterval kLongestAnimation = 60;

/// Two seconds of samples. SwiftUI and display links move layers without a CAAnimation, so no duration is known.
static const NSUInteger kMostMoves = 60;

/// Infinite if it repeats for ever or is paused.
static CFTimeInterval AnimationLength(CAAnimation *animation) {
  const CFTimeInterval once = (animation.duration > 0 ? animation.duration : 0.25) * (animation.autoreverses ? 2 : 1);
  const CFTimeInterval all = animation.repeatDuration > 0
                                 ? animation.repeatDuration
                                 : once * (animation.repeatCount > 0 ? animation.repeatCount : 1);
  return animation.speed == 0 ? INFINITY : all / fabsf(animation.speed);
}

static BOOL IsAnimating(CALayer *layer) {
  for (NSString *key in [layer animationKeys]) {
    CAAnimation *animation = [layer animationForKey:key];
    if (animation == nil) {
      continue;
    }
    // A finished animation may stay on its layer. A new one has no beginTime until its transaction is committed.
    const CFTimeInterval now = [layer convertTime:CACurrentMediaTime() fromLayer:nil];
    const CFTimeInterval length = AnimationLength(animation);
    const CFTimeInterval left = animation.beginTime == 0 ? length : animation.beginTime + length - now;
    if (length <= kLongestAnimation && left > 0 && left <= kLongestAnimation) {
      return YES;
    }
  }
  return NO;
}

/// Where a layer was at the last sample. The layer owns it.
@interface TapsightTrack : NSObject
@property(nonatomic) CGRect frame;
@property(nonatomic) CGPoint offset;
@property(nonatomic) CFTimeInterval movedAt;
@property(nonatomic) NSUInteger moves;  ///< In how many samples it has moved since it last rested.
@end

@implementation TapsightTrack
@end

/// Whether the layer is new, or has moved or scrolled since the last sample. Endless motion is ignored after a while.
static BOOL HasMoved(CALayer *layer) {
  static char key;
  TapsightTrack *track = objc_getAssociatedObject(layer, &key);
  if (track == nil) {
    track = [[TapsightTrack alloc] init];
    objc_setAssociatedObject(layer, &key, track, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
  }
  const CGRect frames[] = {track.frame, layer.frame};
  const CGPoint offsets[] = {track.offset, layer.bounds.origin};
  const CFTimeInterval now = CACurrentMediaTime();
  if (memcmp(&frames[0], &frames[1], sizeof(CGRect)) == 0 && memcmp(&offsets[0], &offsets[1], sizeof(CGPoint)) == 0) {
    if (now - track.movedAt >= kQuietTime) {
      track.moves = 0;
    }
    return NO;
  }
  track.frame = frames[1];
  track.offset = offsets[1];
  track.movedAt = now;
  track.moves += 1;
  return track.moves <= kMostMoves;
}
