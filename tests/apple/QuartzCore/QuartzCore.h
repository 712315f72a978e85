// The part of QuartzCore that kits/ios uses. Of CoreGraphics, which the kit does not link, only what is inline.

#pragma once

#import <Foundation/Foundation.h>

typedef double CFTimeInterval;
typedef double CGFloat;

typedef struct CGPoint {
  CGFloat x, y;
} CGPoint;

typedef struct CGSize {
  CGFloat width, height;
} CGSize;

typedef struct CGRect {
  CGPoint origin;
  CGSize size;
} CGRect;

static inline CGRect CGRectMake(CGFloat x, CGFloat y, CGFloat width, CGFloat height) {
  return (CGRect){{x, y}, {width, height}};
}

CFTimeInterval CACurrentMediaTime(void);

@protocol CAMediaTiming
@property CFTimeInterval beginTime;
@property CFTimeInterval duration;
@property CFTimeInterval repeatDuration;
@property float repeatCount;
@property float speed;
@property BOOL autoreverses;
@end

@protocol CALayerDelegate <NSObject>
@end

@interface CAAnimation : NSObject <CAMediaTiming>
@end

@interface CALayer : NSObject <CAMediaTiming>
@property CGRect bounds;
@property CGRect frame;
@property float opacity;
@property(getter=isHidden) BOOL hidden;
@property(copy) NSArray<__kindof CALayer *> *sublayers;
@property(weak) id<CALayerDelegate> delegate;
- (NSArray<NSString *> *)animationKeys;
- (__kindof CAAnimation *)animationForKey:(NSString *)key;
- (CFTimeInterval)convertTime:(CFTimeInterval)time fromLayer:(CALayer *)layer;
@end
