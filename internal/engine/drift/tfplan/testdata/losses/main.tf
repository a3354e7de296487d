variable "stage" {
  default = "prod"
}

resource "aws_s3_bucket" "media" {
  bucket = "shop-media-${var.stage}"
}

removed {
  from = aws_s3_bucket.scratch
}

removed {
  from = aws_s3_bucket.archive
  lifecycle {
    destroy = false
  }
}

resource "aws_sns_topic" "alerts" {
  name         = "alerts"
  display_name = "Shop alerts"
}
